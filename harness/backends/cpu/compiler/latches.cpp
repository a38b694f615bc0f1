#include "harness/backends/cpu/compiler/latches.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "harness/backends/cpu/compiler/assembly.hpp"

namespace kstudy::emulator {
namespace {

struct Loop {
  std::string_view hook;
  std::vector<std::size_t> jumps_back;  // line numbers
};

// By the label at the top. Only blocks that begin with a hook count: no register is in use there,
// so another call may come first.
std::unordered_map<std::string_view, Loop> find_loops(const std::vector<std::string_view>& lines) {
  std::unordered_map<std::string_view, Loop> loops;
  std::vector<std::string_view> labels;  // since the last instruction
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!jump_label(lines[i]).empty()) labels.push_back(jump_label(lines[i]));
    if (!is_instruction(lines[i])) continue;
    if (is_block_hook(lines[i])) {
      for (const std::string_view label : labels) loops[label].hook = lines[i];
    }
    labels.clear();
    if (const auto loop = loops.find(jump_target(lines[i])); loop != loops.end()) {
      loop->second.jumps_back.push_back(i);
    }
  }
  return loops;
}

// A loop with its one test at the bottom has a hook there already.
bool needs_latch(const Loop& loop, const std::vector<std::string_view>& lines) {
  return loop.jumps_back.size() > 1 ||
         (loop.jumps_back.size() == 1 && lines[loop.jumps_back[0]].starts_with("\tjmp"));
}

}  // namespace

std::string add_latches(std::string_view assembly) {
  const std::vector<std::string_view> lines = lines_of(assembly);
  const auto loops = find_loops(lines);
  std::string result;
  result.reserve(assembly.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    result.append(lines[i]);
    const auto found = loops.find(jump_target(lines[i]));
    if (found != loops.end()) {
      const auto& [top, loop] = *found;
      if (needs_latch(loop, lines) && i >= loop.jumps_back.front()) {
        result += "_latch";
        if (i == loop.jumps_back.back()) {
          result += fmt::format("\n\tjmp\t{0}_past\n{0}_latch:\n{1}\n\tjmp\t{0}\n{0}_past:", top,
                                loop.hook);
        }
      }
    }
    result += '\n';
  }
  return result;
}

}  // namespace kstudy::emulator
