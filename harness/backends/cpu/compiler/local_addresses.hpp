// Follows x86-64 instructions, to tell which registers point into the function's own frame, or
// at the launch's dimensions.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace kstudy::emulator {

class LocalAddresses {
 public:
  // Forgets whatever the line may change; an instruction that it does not know changes everything.
  void follow(std::string_view line);
  bool in_first_argument() const { return holders_.contains("di"); }

 private:
  bool is_local(std::string_view operand) const;

  std::set<std::string> holders_;
};

}  // namespace kstudy::emulator
