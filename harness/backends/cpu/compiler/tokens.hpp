// Preprocessed C++ as tokens that can be rewritten in place, so that no line moves.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace kstudy::emulator {

// "file:line: error: ...", as a compiler would say it.
struct TranslationError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Punctuation is one token a character. An index past either end reads as an empty token.
class Tokens {
 public:
  explicit Tokens(std::string_view source);

  std::size_t size() const { return tokens_.size(); }
  std::string_view operator[](std::size_t i) const { return i < size() ? tokens_[i].text : ""; }
  bool is_name(std::size_t i) const;
  bool is_number(std::size_t i) const;
  bool is_any(std::size_t i, std::initializer_list<std::string_view> texts) const;
  bool in_system_header(std::size_t i) const { return tokens_[i].system; }

  // Whether the tokens from `i` on are these characters, one each.
  bool spell(std::size_t i, std::string_view characters) const;
  // The other end of the (), [], {} or <> whose bracket is at `i`.
  std::optional<std::size_t> find_partner(std::size_t i) const;
  std::size_t partner(std::size_t i) const;  // fails if there is none
  // The token after `i`, or after the (), [] or {} that `i` opens.
  std::size_t skip(std::size_t i) const;
  // The source of [begin, end) on one line.
  std::string join(std::size_t begin, std::size_t end) const;

  void replace(std::size_t i, std::string text);
  void erase(std::size_t begin, std::size_t end);
  void insert_before(std::size_t i, std::string_view text);
  void insert_after(std::size_t i, std::string_view text);
  std::string rewritten() const;

  [[noreturn]] void fail(std::size_t i, std::string_view message) const;

 private:
  struct Token {
    std::string_view text;
    std::string_view file;
    int line;
    bool system;
  };
  struct Edit {
    std::string before, text, after;
  };

  Edit& edit(std::size_t i);

  std::string_view source_;
  std::vector<Token> tokens_;
  std::map<std::size_t, Edit> edits_;
};

// A name that is not a keyword with which a statement or an operand can begin.
bool is_identifier(const Tokens& tokens, std::size_t i);
// A word of a declaration whose parentheses are not a parameter list.
bool takes_parentheses(const Tokens& tokens, std::size_t i);

}  // namespace kstudy::emulator
