// Cuts the input into tiles. A tile is a box: it takes the inner kept axes whole, a piece of the
// next one and a single place on the rest, and the same of the reduced axes.
//
//            kept axis ->                   Tiles side by side make different outputs, which are
//          +--------+--------+-----+        neighbours in `out`. They go to different blocks.
//  reduced | step 0 | step 0 |     |
//  axis    +--------+--------+-----+        Tiles above one another are the steps of one group of
//     |    | step 1 | step 1 |     |        outputs.
//     v    +--------+--------+-----+
//           group 0  group 1  group 2       In memory a tile is a number of contiguous rows.
#pragma once

#include <kstudy/ops/reduce/axes/problem.hpp>
#include <kstudy/ops/walk.hpp>

#include <algorithm>
#include <bit>
#include <functional>

namespace kstudy::ops::detail::reduction {

// A tile has at most 2^14 elements, and of its axes every second one is kept.
inline constexpr int max_tile_axes = 8;

struct Tiling {
  std::array<std::size_t, max_rank> extents;
  int kept_cut = -1;     // the kept axis of which a tile has a piece, or else the outermost one
  int reduced_cut = -1;  // likewise
  int row_axes = 0;      // how many axes, from the innermost on, lie along a row
  std::size_t row_length = 1, rows = 1;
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

// Grows a tile from the innermost axis outwards, which makes its rows as long as they can be. A row
// takes up `room(length)` of the tile's `max_elements`.
template <class Room = std::identity>
Tiling grow_tile(const Problem& problem, std::size_t max_elements, std::size_t max_outputs,
                 Room room = {}) {
  Tiling tiling;
  for (int i = 0; i < problem.rank; ++i) {
    const Axis& axis = problem.axes[i];
    const bool in_row = tiling.groups == 1 && tiling.steps == 1;
    std::size_t& pieces = axis.reduced ? tiling.steps : tiling.groups;
    std::size_t limit =
        max_elements / (in_row ? tiling.row_length : room(tiling.row_length) * tiling.rows);
    if (!axis.reduced) limit = std::min(limit, max_outputs / tiling.outputs);
    if (pieces > 1 || tiling.steps > 1 || limit == 0) limit = 1;
    const std::size_t extent = piece_length(axis.side, limit);

    if (in_row) tiling.row_axes = i + 1;
    (in_row ? tiling.row_length : tiling.rows) *= extent;
    if (pieces == 1) (axis.reduced ? tiling.reduced_cut : tiling.kept_cut) = i;
    if (!axis.reduced) tiling.outputs *= extent;
    tiling.extents[i] = extent;
    pieces *= ceil_div(axis.side, extent);
  }
  return tiling;
}

// Whether every row of every tile starts and ends on a multiple of `bytes`.
inline bool rows_lie_on(unsigned bytes, const Problem& problem, const Tiling& tiling) {
  const Axis& outer = problem.axes[tiling.row_axes - 1];
  const std::size_t lengths = tiling.row_length | outer.side * outer.stride;
  return (problem.address | lengths * problem.element_bytes) % bytes == 0;
}

// Whether tiles share so few cache lines that the cache need not keep what they have read.
inline bool is_read_once(const Problem& problem, const Tiling& tiling) {
  return rows_lie_on(128, problem, tiling) || tiling.row_length * problem.element_bytes >= 3072;
}

struct TileSize {
  unsigned row_length = 1, rows = 1;
  unsigned outputs = 1;
};

// The last piece of a cut axis may be shorter than the others.
inline TileSize tile_size(const Problem& problem, const Tiling& tiling, bool last_kept,
                          bool last_reduced) {
  TileSize size;
  for (int i = 0; i < problem.rank; ++i) {
    const Axis& axis = problem.axes[i];
    std::size_t extent = tiling.extents[i];
    if ((last_kept && i == tiling.kept_cut) || (last_reduced && i == tiling.reduced_cut)) {
      extent = (axis.side - 1) % extent + 1;
    }
    (i < tiling.row_axes ? size.row_length : size.rows) *= extent;
    if (!axis.reduced) size.outputs *= extent;
  }
  return size;
}

// The groups of outputs: pieces of the cut kept axis, then the kept axes outside it.
struct Groups {
  LongDivisor along_cut;
  std::size_t side = 1;  // how many outputs the cut axis and those inside it have
  unsigned piece;        // and how many of those are in a tile
  Walk<std::size_t, max_rank / 2> offsets;  // in the input, in bytes

  Groups(const Problem& problem, const Tiling& tiling) : piece(tiling.outputs) {
    for (int i = tiling.kept_cut % 2; i < problem.rank; i += 2) {
      const Axis& axis = problem.axes[i];
      const std::size_t count = ceil_div(axis.side, tiling.extents[i]);
      offsets.add_axis(count, axis.stride * tiling.extents[i] * problem.element_bytes);
      if (i == tiling.kept_cut) along_cut = LongDivisor(count);
      if (i <= tiling.kept_cut) side *= axis.side;
    }
  }

  __device__ __forceinline__ bool is_last(unsigned group) const {
    return along_cut.divide(group + 1) * along_cut.value == group + 1;
  }

  __device__ __forceinline__ std::size_t first_output(unsigned group) const {
    const unsigned outer = along_cut.divide(group);
    return outer * side + std::size_t{group - outer * along_cut.value} * piece;
  }
};

}  // namespace kstudy::ops::detail::reduction
