// Follows the brackets and statements of a file, to tell a name's declaration from its uses.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/backends/cpu/compiler/tokens.hpp"

namespace kstudy::emulator {

class Outline {
 public:
  explicit Outline(const Tokens& tokens) : tokens_(tokens) {}

  // Takes every token in turn. The rest is about the last one taken.
  void step(std::size_t i);

  std::size_t depth() const { return levels_.size(); }
  // In a function's statements, and in no type or operand of sizeof.
  bool is_evaluated() const;
  // Errs towards true, since `A<T> a[4]` and `A < T > a[i]` look the same.
  bool may_declare(std::size_t name) const;

 private:
  enum class Holds : std::uint8_t { declarations, statements, expression, types };

  struct Level {
    Holds holds;
    std::size_t statement;  // where the current one begins
    bool ends_statement = false;
    bool in_initializer = false;
  };

  Level open_brace(std::size_t at) const;
  Holds parenthesised(std::size_t at) const;
  void begin_statement(std::size_t at);

  const Tokens& tokens_;
  std::vector<Level> levels_{{Holds::declarations, 0}};
};

}  // namespace kstudy::emulator
