// All that the host works out for one reduction along axes: the tiles, and which block takes which.
// Figures are for an H100, over the 15 cases of the speed suite and 200 random ones.
#pragma once

#include <kstudy/ops/reduce/axes/folding.hpp>
#include <kstudy/ops/workspace.hpp>

namespace kstudy::ops::detail::reduction {

// The groups of outputs, or the steps of one group: pieces of the cut axis, then the axes outside.
struct Pieces {
  unsigned count;
  LongDivisor along_cut;
  std::size_t side = 1;  // how many outputs, or terms, the cut axis and those inside it have
  unsigned piece = 1;    // and how many of those are in a tile
  Walk<std::size_t, max_rank / 2> offsets;  // in the input, in bytes

  __device__ __forceinline__ bool is_last(unsigned index) const {
    return along_cut.divide(index + 1) * along_cut.value == index + 1;
  }

  // The number of its first output, or term.
  __device__ __forceinline__ std::size_t first(unsigned index) const {
    const unsigned outer = along_cut.divide(index);
    return outer * side + std::size_t{index - outer * along_cut.value} * piece;
  }
};

inline Pieces plan_pieces(const Problem& problem, const Tiling& tiling, int cut) {
  Pieces pieces{};
  for (int i = cut % 2; i < problem.rank; i += 2) {
    const Axis& axis = problem.axes[i];
    const std::size_t count = ceil_div(axis.side, tiling.extents[i]);
    pieces.offsets.add_axis(count, axis.stride * tiling.extents[i] * problem.element_bytes);
    if (i == cut) pieces.along_cut = LongDivisor(count);
    if (i <= cut) pieces.side *= axis.side;
    pieces.piece *= tiling.extents[i];
  }
  pieces.count = pieces.offsets.count();
  return pieces;
}

// Share s of a group is its steps s, s + shares, ... There is a block for share 0 of each group,
// then for share 1 and so on, and after those come the collectors.
struct Grid {
  LongDivisor groups;
  unsigned shares;  // of each group
  unsigned collectors;
  unsigned collector_width;  // in outputs
  unsigned staggered_units;  // all, or none if the input is too small to hide a delay
};

inline constexpr unsigned blocks_per_unit = 5;  // as many tiles as fit in 164 KiB or more
inline constexpr unsigned collector_batch = 4;  // slots that a thread waits for at once

// Many short blocks are best, since the device hands them to whichever unit is free. But each
// leaves a partial result for all its outputs. Where those would be more than 1/128 of its input,
// there are instead only so many that all start at once: about three a unit, which keep memory as
// busy as five and leave less to collect, but not under two and a half. With a few more than fit at
// once, the late blocks ran alone and lost up to 25%.
inline std::size_t choose_shares(const Problem& problem, const Tiling& tiling,
                                 std::size_t slot_bytes, std::size_t units) {
  if (tiling.steps <= 2 || tiling.groups >= 12 * units) return 1;
  const std::size_t room = units * Scratch::bytes_per_unit / (problem.outputs * slot_bytes);
  const std::size_t most =
      std::min<std::size_t>({tiling.steps, room, tile_threads * collector_batch});
  const std::size_t share_bytes =
      std::max<std::size_t>(32 << 10, 128 * tiling.outputs * slot_bytes);
  const std::size_t many =
      std::min(most, problem.terms * tiling.outputs * problem.element_bytes / share_bytes);
  const bool short_blocks =
      many * tiling.groups >= 12 * units || tiling.groups > blocks_per_unit * units;
  const std::size_t few =
      std::max(3 * units / tiling.groups, ceil_div(5 * units, 2 * tiling.groups));
  const std::size_t shares = short_blocks ? many : std::min(most, few);
  return even_piece(tiling.steps, std::max<std::size_t>(shares, 1), 1);
}

inline Grid plan_grid(const Problem& problem, const Tiling& tiling, std::size_t slot_bytes,
                      std::size_t units) {
  Grid grid{LongDivisor(tiling.groups), 0, 0, 0, 0};
  if (problem.outputs * problem.terms * problem.element_bytes >=
      2 * blocks_per_unit * units * tile_bytes)
    grid.staggered_units = units;
  grid.shares = choose_shares(problem, tiling, slot_bytes, units);
  if (grid.shares == 1) return grid;

  // Collectors wait, so they must never fill the device. Each reads whole sectors of slots, and if
  // it can, all of its slots in one batch.
  const std::size_t most = std::max<std::size_t>(units - 1, 1);
  const std::size_t width =
      std::max({tile_threads / std::bit_ceil(ceil_div(grid.shares, collector_batch)),
                std::min<std::size_t>(std::bit_floor(problem.outputs), 4),
                std::bit_ceil(ceil_div(problem.outputs, most))});
  grid.collector_width = std::min<std::size_t>(width, tile_threads);
  grid.collectors = std::min(ceil_div(problem.outputs, grid.collector_width), most);
  return grid;
}

struct Plan {
  std::size_t outputs;
  unsigned shared_bytes;
  Grid grid;
  TileSize sizes[2][2];  // by whether the group and the step are the last along their cut axes
  Pieces groups, steps;
  Staging staging;
  Folding folding;
};

inline Plan make_plan(const Problem& problem, bool with_index, unsigned slot_bytes, int units) {
  const Tiling tiling = choose_tiling(problem, units);
  const SharedLayout layout = lay_out(problem, tiling);

  Plan plan;
  plan.outputs = problem.outputs;
  plan.shared_bytes = std::max(layout.bytes, tile_threads * 16);  // or a total for each thread
  plan.grid = plan_grid(problem, tiling, slot_bytes, units);
  plan.groups = plan_pieces(problem, tiling, tiling.kept_cut);
  plan.steps = plan_pieces(problem, tiling, tiling.reduced_cut);
  plan.staging = plan_staging(problem, tiling, layout);
  plan.folding = plan_folding(problem, tiling, layout, with_index);
  for (const bool last_kept : {false, true}) {
    for (const bool last_reduced : {false, true}) {
      plan.sizes[last_kept][last_reduced] =
          tile_size(problem, tiling, plan.folding.axis, last_kept, last_reduced);
    }
  }
  return plan;
}

}  // namespace kstudy::ops::detail::reduction
