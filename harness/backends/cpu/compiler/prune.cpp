#include "harness/backends/cpu/compiler/prune.hpp"

#include <array>
#include <cctype>

namespace kstudy::emulator {
namespace {

bool is_instruction(std::string_view line) {
  return line.starts_with('\t') && !line.starts_with("\t.");
}

bool calls(std::string_view line, std::string_view prefix) {
  return (line.starts_with("\tcall\t") || line.starts_with("\tbl\t")) &&
         line.find(prefix) != std::string_view::npos;
}

// ".L12:", as opposed to the labels of debug information, such as ".LBB12:".
bool is_jump_target(std::string_view line) {
  return line.size() > 3 && line.starts_with(".L") &&
         std::isdigit(static_cast<unsigned char>(line[2])) != 0;
}

// Whether two x86-64 instructions make a local variable's address the first argument. On other
// machines the hook itself sees that it has nothing to do.
bool passes_a_local(std::string_view load, std::string_view move) {
  return load.starts_with("\tleaq\t-") && load.ends_with("(%rbp), %rax") &&
         move == "\tmovq\t%rax, %rdi";
}

}  // namespace

std::string prune_hooks(std::string_view assembly) {
  std::string kept;
  kept.reserve(assembly.size());
  std::array<std::string_view, 2> previous{};  // instructions, the latest last
  // Lanes part and meet only at jump targets, so other blocks need not be in a trail.
  bool after_jump_target = false;
  while (!assembly.empty()) {
    const std::string_view line = assembly.substr(0, assembly.find('\n'));
    assembly.remove_prefix(std::min(line.size() + 1, assembly.size()));

    bool needed = true;
    if (is_jump_target(line)) {
      after_jump_target = after_jump_target || !calls(previous[1], "__ubsan_handle_");
      previous = {};
    } else if (calls(line, "__sanitizer_cov_trace_pc")) {
      needed = after_jump_target;
      after_jump_target = false;
    } else if (calls(line, "__tsan_read") || calls(line, "__tsan_write")) {
      needed = !passes_a_local(previous[0], previous[1]);
    }
    if (is_instruction(line)) previous = {previous[1], line};
    if (needed) kept.append(line).push_back('\n');
  }
  return kept;
}

}  // namespace kstudy::emulator
