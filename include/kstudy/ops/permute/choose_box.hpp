// Shares a tile between long rows and long runs, by trying a few boxes against a model.
#pragma once

#include <kstudy/ops/permute/box.hpp>

#include <limits>

namespace kstudy::ops::detail::permutation {

// The time that a box loses, as a fraction of a copy's. Each term is a cost in bytes over the
// length that it is spread on. The weights are rounded from a least-squares fit to the times of all
// boxes for some 240 random permutes on an H100.
template <class T>
float loss(const BoxMaker<T>& maker, const Box& box) {
  // 0 for pieces that begin on multiples of `unit` bytes, and nearly 1 for those that begin
  // anywhere.
  const auto misaligned = [](std::uint64_t starts, unsigned unit) {
    return 1 - static_cast<float>(1 << std::countr_zero(starts * sizeof(T) | unit)) / unit;
  };
  const float row = box.row_length * sizeof(T), run = box.run_length() * sizeof(T);
  const float line = static_cast<float>(box.line_length()) * sizeof(T);

  float tile = box.volume * sizeof(T) * filled(box.periods, box.sides[box.outer]);
  const unsigned row_side = box.sides[box.row_outer], row_size = maker.size(box.row_outer);
  if (box.row_outer != box.outer) tile *= filled(row_size, row_side);

  std::uint64_t row_starts = row_side == row_size ? 0 : box.row_length;
  for (int a = 0; a < maker.layout.rank; ++a) {
    if (!box.in_row(a)) row_starts |= maker.layout.axes[a].stride;
  }
  // Small elements leave fewer instructions to spare for a block's tables and for its halo.
  constexpr float work = sizeof(T) < 4 ? 4 / sizeof(T) : 1;

  float sum = (1.5F + 4 * misaligned(row_starts, 128)) / row + 480 * work / tile;
  sum += 5 * misaligned(box.run_length() | box.line_length(), 256) / run;
  if (maker.starts_inside_sectors(box)) sum += (18 + 4 * work) / (box.halo != 0 ? line : run);
  return sum + 0.04F * (work - 1) * box.halo / box.sides[box.outer];
}

// The shortest rows always give a box, since they leave too little room for max_runs of them.
template <class T>
Box choose_box(const BoxMaker<T>& maker) {
  Box best;
  float least = std::numeric_limits<float>::infinity();
  for (const unsigned row_bytes : {64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096}) {
    if (2 * row_bytes > maker.cells * sizeof(T)) break;
    maker.make(row_bytes / sizeof(T), [&](const Box& box) {
      if (const float lost = loss(maker, box); lost < least) {
        least = lost;
        best = box;
      }
    });
  }
  return best;
}

}  // namespace kstudy::ops::detail::permutation
