// Which thread reads which element of a tile in shared memory. The terms of one output form lines
// along one reduced axis, and a thread's innermost loop runs along a line. Where there are more
// threads than outputs, several share an output, each with some lines or a part of every line.
//
// With a thread for each row of 32 floats, a whole wave would read from one bank. There each thread
// starts at another place in its line, and wraps around:
//
//   output 0   0 1 2 3
//   output 1   3 0 1 2      the turn in which each term is read
//   output 2   2 3 0 1
#pragma once

#include <kstudy/ops/reduce/tiles/stage.hpp>

#include <limits>
#include <utility>

namespace kstudy::ops::detail::reduction::tiles {

// What one thread does.
struct Role {
  unsigned output;
  unsigned part;         // its number among the threads that share the output
  unsigned line, lines;  // it takes lines line, line + lines, ...
  unsigned term, terms;  // and of each, likewise, these terms
};

struct Folding {
  LongDivisor output_count;
  LongDivisor parts;  // of an output: line_parts * term_parts
  LongDivisor line_parts;
  unsigned term_parts;
  bool parts_adjacent;  // whether neighbouring threads share an output
  unsigned rotation;    // 0, or the share of 1024 by which each thread starts later than the last
  LongDivisor stride;   // along a line
  unsigned length;      // of a line
  Walk<unsigned, max_tile_axes> outputs;    // where each output's first term is in the tile
  Walk<unsigned, 2 * max_tile_axes> lines;  // where each line starts, from there

  // A thread that is left over gets an output or a part that does not exist.
  __host__ __device__ __forceinline__ Role role(unsigned thread) const {
    const LongDivisor inner = parts_adjacent ? parts : output_count;
    const unsigned slow = inner.divide(thread);
    const unsigned fast = thread - slow * inner.value;
    const unsigned part = parts_adjacent ? fast : slow;
    const unsigned term = line_parts.divide(part);
    const unsigned line = part - term * line_parts.value;
    return {parts_adjacent ? slow : fast, part, line, line_parts.value, term, term_parts};
  }

  // The starts of a wave's lines are spread over 32 terms, or the whole of a shorter line.
  __host__ __device__ __forceinline__ unsigned start(const Role& role) const {
    const unsigned line = role.output + output_count.value * role.line;
    return line % 32 * rotation * (length < 32 ? length : 32) / 1024;
  }
};

// How many words the first 32 threads ask of the busiest of the 32 banks in their first read.
inline unsigned bank_conflicts(const Folding& folding) {
  std::array<unsigned, 32> last_word{};
  std::array<unsigned, 32> words{};
  for (unsigned thread = 0; thread < 32; ++thread) {
    const Role role = folding.role(thread);
    if (role.part == folding.parts.value || role.output == folding.output_count.value) break;
    unsigned term = role.term + folding.start(role);
    if (term >= folding.length) term -= folding.length;
    const unsigned word =
        (folding.outputs(role.output) + folding.lines(role.line) + term * folding.stride.value) / 4;
    if (words[word % 32] == 0 || last_word[word % 32] != word) ++words[word % 32];
    last_word[word % 32] = word;
  }
  return *std::max_element(words.begin(), words.end());
}

inline Folding fold_along(int axis, const Problem& problem, const Tiling& tiling,
                          const SharedLayout& layout) {
  Folding folding{};
  folding.length = tiling.extents[axis];
  folding.output_count = LongDivisor(tiling.outputs);
  folding.stride = LongDivisor(layout.strides[axis]);
  for (int i = 0; i < problem.rank; ++i) {
    if (!problem.axes[i].reduced) {
      folding.outputs.add_axis(tiling.extents[i], layout.strides[i]);
    } else if (i != axis) {
      folding.lines.add_axis(tiling.extents[i], layout.strides[i]);
    }
  }
  return folding;
}

// Keeps the folding that takes a compute unit the fewest cycles, by a rough count: it serves a bank
// once a cycle and issues four instructions. Those are counted in nvcc's code for sm_90.
struct Cheapest {
  unsigned rotation_instructions;  // for each term
  Folding folding{};
  std::size_t cycles = std::numeric_limits<std::size_t>::max();

  void consider(const Folding& candidate) {
    constexpr unsigned line_instructions = 56;
    constexpr unsigned term_instructions = 4;
    const std::size_t waves = ceil_div(candidate.output_count.value * candidate.parts.value, 32);
    const std::size_t lines = waves * ceil_div(candidate.lines.count(), candidate.line_parts.value);
    const std::size_t reads = lines * ceil_div(candidate.length, candidate.term_parts);
    const unsigned each = term_instructions + (candidate.rotation == 0 ? 0 : rotation_instructions);
    const std::size_t issuing = (lines * line_instructions + reads * each) / 4;
    if (issuing + reads >= cycles) return;  // even with no conflicts
    const std::size_t total = issuing + reads * bank_conflicts(candidate);
    if (total >= cycles) return;
    folding = candidate;
    cycles = total;
  }
};

// Tries the longest reduced axis, whose lines take the fewest instructions, and the innermost, on
// which rotation cures the most conflicts; and for each, every way to share an output.
inline Folding plan_folding(const Problem& problem, const Tiling& tiling,
                            const SharedLayout& layout, bool with_index) {
  const int innermost = problem.axes[0].reduced ? 0 : 1;
  int longest = innermost;
  for (int i = innermost; i < problem.rank; i += 2) {
    if (tiling.extents[i] > tiling.extents[longest]) longest = i;
  }
  const std::size_t parts = std::max<std::size_t>(tile_threads / tiling.outputs, 1);

  Cheapest cheapest{with_index ? 12U : 3U};
  for (const int axis : {longest, innermost}) {
    Folding folding = fold_along(axis, problem, tiling, layout);
    const std::size_t length = tiling.extents[axis];
    for (const unsigned line_parts : {even_piece(folding.lines.count(), parts, 1), 1U}) {
      folding.line_parts = LongDivisor(line_parts);
      folding.term_parts = std::min(parts / line_parts, length);
      folding.parts = LongDivisor(line_parts * folding.term_parts);
      const unsigned rotation = 1024 / std::min<std::size_t>(tiling.outputs * line_parts, 32);
      const std::pair<bool, unsigned> ways[] = {{false, 0}, {true, 0}, {false, rotation}};
      for (const auto& way : ways) {
        folding.parts_adjacent = way.first;
        folding.rotation = way.second;
        if (!folding.parts_adjacent || parts > 1) cheapest.consider(folding);
      }
      if (line_parts == 1) break;
    }
    if (longest == innermost) break;
  }
  return cheapest.folding;
}

}  // namespace kstudy::ops::detail::reduction::tiles
