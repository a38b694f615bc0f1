// Cuts the input into tiles that fit in shared memory. A tile is a box: it takes the inner kept
// axes whole, a piece of the next one and a single place on the rest, and the same of the reduced
// axes.
//
//            kept axis ->                   Tiles side by side make different outputs, which are
//          +--------+--------+-----+        neighbours in `out`. They go to different blocks.
//  reduced | step 0 | step 0 |     |
//  axis    +--------+--------+-----+        Tiles above one another are the steps of one group of
//     |    | step 1 | step 1 |     |        outputs. A block takes them one after another.
//     v    +--------+--------+-----+
//           group 0  group 1  group 2       In memory a tile is a number of contiguous rows.
#pragma once

#include <kstudy/ops/reduce/axes/problem.hpp>
#include <kstudy/ops/runtime.hpp>

#include <algorithm>
#include <bit>

namespace kstudy::ops::detail::reduction {

// On an H100, tiles of 24 and 36 KiB lose under 1%, and 20 KiB up to 8% on 16-bit types, for which
// a tile's own instructions count. With 128 threads, rows of f16 columns get too short. An AMD
// compute unit has only 64 KiB.
inline constexpr unsigned tile_threads = 256;
inline constexpr unsigned tile_bytes = on_cuda ? 32 << 10 : 16 << 10;

// A tile has at most 2^14 elements, and of its axes every second one is kept.
inline constexpr int max_tile_axes = 8;

struct Tiling {
  std::array<std::size_t, max_rank> extents;
  int kept_cut = -1;     // the kept axis of which a tile has a piece, or else the outermost one
  int reduced_cut = -1;  // likewise
  int row_axes = 0;      // how many axes, from the innermost on, lie along a row
  std::size_t row_length = 1;
  std::size_t outputs = 1;  // of a tile
  std::size_t groups = 1;
  std::size_t steps = 1;
};

// The length of even pieces of at most `limit`. It is a round number where that costs under an
// eighth, so that the pieces of an aligned axis are aligned.
inline std::size_t piece_length(std::size_t side, std::size_t limit) {
  if (side <= limit) return side;
  const std::size_t unit = std::clamp<std::size_t>(std::bit_floor(limit / 8), 1, 64);
  const std::size_t units = ceil_div(side, unit);
  return unit * ceil_div(units, ceil_div(units, limit / unit));
}

// Grows a tile from the innermost axis outwards, which makes its rows as long as they can be.
inline Tiling grow_tile(const Problem& problem, std::size_t max_elements, std::size_t max_outputs) {
  Tiling tiling;
  std::size_t elements = 1;
  for (int i = 0; i < problem.rank; ++i) {
    const Axis& axis = problem.axes[i];
    std::size_t& pieces = axis.reduced ? tiling.steps : tiling.groups;
    std::size_t limit = max_elements / elements;
    if (!axis.reduced) limit = std::min(limit, max_outputs / tiling.outputs);
    if (pieces > 1 || tiling.steps > 1) limit = 1;
    const std::size_t extent = piece_length(axis.side, limit);

    if (tiling.groups == 1 && tiling.steps == 1) {
      tiling.row_axes = i + 1;
      tiling.row_length *= extent;
    }
    if (pieces == 1) (axis.reduced ? tiling.reduced_cut : tiling.kept_cut) = i;
    if (!axis.reduced) tiling.outputs *= extent;
    tiling.extents[i] = extent;
    pieces *= ceil_div(axis.side, extent);
    elements *= extent;
  }
  return tiling;
}

// A thread keeps one running total, so a tile with several steps has no more outputs than the block
// has threads. Where that makes under two groups a compute unit, narrower tiles make more, but no
// row gets shorter than 1 KiB for it: shorter ones were slower than sharing a group among blocks.
inline Tiling choose_tiling(const Problem& problem, std::size_t units) {
  const std::size_t max_elements = tile_bytes / std::max(problem.element_bytes, 2U);
  const std::size_t max_outputs = std::max<std::size_t>(tile_threads, max_elements / problem.terms);
  Tiling tiling = grow_tile(problem, max_elements, max_outputs);
  while (tiling.groups < 2 * units && tiling.outputs > 1) {
    const Tiling narrower = grow_tile(problem, max_elements, ceil_div(tiling.outputs, 2));
    if (narrower.row_length * problem.element_bytes < 1024) break;
    tiling = narrower;
  }
  return tiling;
}

struct TileSize {
  unsigned row_length = 1, rows = 1;
  unsigned outputs = 1, lines = 1, line_length = 1;  // see folding.hpp
};

// The last piece of a cut axis may be shorter than the others.
inline TileSize tile_size(const Problem& problem, const Tiling& tiling, int line_axis,
                          bool last_kept, bool last_reduced) {
  TileSize size;
  for (int i = 0; i < problem.rank; ++i) {
    const Axis& axis = problem.axes[i];
    std::size_t extent = tiling.extents[i];
    if ((last_kept && i == tiling.kept_cut) || (last_reduced && i == tiling.reduced_cut)) {
      extent = (axis.side - 1) % extent + 1;
    }
    (i < tiling.row_axes ? size.row_length : size.rows) *= extent;
    (!axis.reduced ? size.outputs : i == line_axis ? size.line_length : size.lines) *= extent;
  }
  return size;
}

}  // namespace kstudy::ops::detail::reduction
