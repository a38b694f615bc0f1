#include "harness/backends/cpu/compiler/prune.hpp"

#include <array>
#include <unordered_set>

#include "harness/backends/cpu/compiler/assembly.hpp"

namespace kstudy::emulator {
namespace {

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
  // Lanes meet only at jump targets and where a loop falls through its test at the bottom, so other
  // blocks need not be in a trail.
  bool at_meeting = false;
  std::unordered_set<std::string_view> labels_above;
  for (const std::string_view line : lines_of(assembly)) {
    bool needed = true;
    if (const std::string_view label = jump_label(line); !label.empty()) {
      labels_above.insert(label);
      at_meeting = at_meeting || !calls(previous[1], "__ubsan_handle_");
      previous = {};
    } else if (labels_above.contains(jump_target(line))) {
      at_meeting = true;
    } else if (is_block_hook(line)) {
      needed = at_meeting;
      at_meeting = false;
    } else if (calls(line, "__tsan_read") || calls(line, "__tsan_write")) {
      needed = !passes_a_local(previous[0], previous[1]);
    }
    if (is_instruction(line)) previous = {previous[1], line};
    if (needed) kept.append(line).push_back('\n');
  }
  return kept;
}

}  // namespace kstudy::emulator
