#include "harness/backends/cpu/compiler/prune.hpp"

#include <unordered_set>
#include <utility>

#include "harness/backends/cpu/compiler/assembly.hpp"
#include "harness/backends/cpu/compiler/local_addresses.hpp"

namespace kstudy::emulator {
namespace {

using Lines = std::vector<std::string_view>;

// On other machines than x86-64 these stay, and the hook itself sees that it has nothing to do.
void drop_hooks_of_locals(Lines& lines) {
  LocalAddresses locals;
  for (std::string_view& line : lines) {
    const bool idle =
        (calls(line, "__tsan_read") || calls(line, "__tsan_write")) && locals.in_first_argument();
    locals.follow(line);
    if (idle) line = {};
  }
}

// Lanes meet only at jump targets and where a loop falls through its test at the bottom, so other
// blocks need not be in a trail. Nor does the top of a loop that is entered at its test.
void drop_hooks_of_straight_blocks(Lines& lines) {
  std::string_view previous;  // instruction
  bool at_meeting = false;
  std::unordered_set<std::string_view> labels_above;
  std::unordered_set<std::string_view> targets_above;
  for (std::string_view& line : lines) {
    if (const std::string_view label = jump_label(line); !label.empty()) {
      labels_above.insert(label);
      const bool loop_top = previous.starts_with("\tjmp") && !targets_above.contains(label);
      const bool after_a_check =
          calls(previous, "__ubsan_handle_") || calls(previous, "emulator13index_outside");
      at_meeting = at_meeting || !(loop_top || after_a_check);
      previous = {};
    } else if (const std::string_view target = jump_target(line); !target.empty()) {
      targets_above.insert(target);
      at_meeting = at_meeting || labels_above.contains(target);
    }
    if (is_instruction(line)) previous = line;
    if (is_block_hook(line) && !std::exchange(at_meeting, false)) line = {};
  }
}

// Any instruction of another machine than x86-64 may, since no register there begins with %.
bool leaves_straight_line(std::string_view line) {
  const bool plain = line.find('%') != std::string_view::npos || line == "\tnop";
  return is_instruction(line) && (!plain || calls(line, "") || !jump_target(line).empty());
}

// A hook is idle if another, or a barrier, brings the same lanes together before any call or jump.
void drop_repeated_hooks(Lines& lines) {
  std::string_view* last_hook = nullptr;
  for (std::string_view& line : lines) {
    if (!leaves_straight_line(line)) continue;
    const bool hook = is_block_hook(line);
    if (last_hook != nullptr && (hook || calls(line, "_ZN6kstudy8emulator7barrierEb"))) {
      *last_hook = {};
    }
    last_hook = hook ? &line : nullptr;
  }
}

}  // namespace

std::string prune_hooks(std::string_view assembly) {
  Lines lines = lines_of(assembly);
  drop_hooks_of_locals(lines);
  drop_hooks_of_straight_blocks(lines);
  drop_repeated_hooks(lines);
  std::string kept;
  kept.reserve(assembly.size());
  for (const std::string_view line : lines) {
    if (!line.empty()) kept.append(line).push_back('\n');
  }
  return kept;
}

}  // namespace kstudy::emulator
