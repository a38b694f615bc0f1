#include "harness/backends/cpu/compiler/local_addresses.hpp"

#include <algorithm>
#include <array>

#include "harness/backends/cpu/compiler/assembly.hpp"

namespace kstudy::emulator {
namespace {

// "ax" for %rax and %eax. Empty for other operands, and for registers that are not followed.
std::string register_in(std::string_view operand) {
  static constexpr std::array<std::string_view, 6> followed{"ax", "bx", "cx", "dx", "si", "di"};
  const bool wide = operand.starts_with("%r") || operand.starts_with("%e");
  return wide && std::ranges::count(followed, operand.substr(2)) != 0
             ? std::string(operand.substr(2))
             : "";
}

// "%rbp" for "-8(%rbp)".
std::string_view base_of(std::string_view address) {
  const std::size_t open = address.find('(') + 1;
  return address.substr(open, address.size() - open - 1);
}

bool writes_only_its_last_operand(std::string_view operation) {
  static constexpr std::array<std::string_view, 12> known{"movq", "movl", "movslq", "leaq",
                                                          "leal", "addq", "addl",   "subq",
                                                          "subl", "salq", "sall",   "imulq"};
  return std::ranges::count(known, operation) != 0;
}

}  // namespace

bool LocalAddresses::is_local(std::string_view operand) const {
  return operand == "%rbp" ||
         (operand.starts_with("%r") && holders_.contains(register_in(operand)));
}

void LocalAddresses::follow(std::string_view line) {
  if (!jump_label(line).empty()) holders_.clear();
  if (!is_instruction(line)) return;
  if (line == "\tcltq") {
    holders_.erase("ax");
    return;
  }
  const std::size_t tab = line.find('\t', 1);
  const std::size_t comma = line.rfind(", ");
  const std::string_view operation = line.substr(1, tab - 1);
  if (comma == std::string_view::npos || !writes_only_its_last_operand(operation)) {
    holders_.clear();
    return;
  }
  const std::string_view source = line.substr(tab + 1, comma - tab - 1);
  const std::string_view target = line.substr(comma + 2);
  // The compiler hooks these two although they are constant, because dim3 has a constructor.
  const bool built_in = source.starts_with("blockDim@") || source.starts_with("gridDim@");
  const bool local = built_in || (operation == "leaq" && is_local(base_of(source))) ||
                     (operation == "movq" && is_local(source)) ||
                     (operation == "addq" && (is_local(source) || is_local(target))) ||
                     (operation == "subq" && source.starts_with('$') && is_local(target));
  if (const std::string name = register_in(target); local && !name.empty()) {
    holders_.insert(name);
  } else {
    holders_.erase(name);
  }
}

}  // namespace kstudy::emulator
