// Which block takes which batches. Figures are for an H100, over about 2000 random reductions.
#pragma once

#include <kstudy/ops/reduce/layers/shape.hpp>
#include <kstudy/ops/workspace.hpp>

namespace kstudy::ops::detail::reduction::layers {

inline constexpr unsigned collector_batch = 4;  // slots that a thread waits for at once

// Share s of a group is its batches s, s + shares, ... There is a worker block for each share of
// each group, and after those come the collectors.
struct Grid {
  unsigned shares;
  unsigned workers;
  Coordinate group, share;  // of a worker
  unsigned collectors;
  unsigned collector_width;  // in outputs
  unsigned awaited_share;    // after which the others are due soon
};

// Many short blocks are best, since the device hands them to whichever unit is free, and memory is
// read in order. But each leaves a partial result for all its outputs. This estimates the busiest
// unit's time, in batches.
struct ShareModel {
  std::size_t groups, batches, units;
  std::size_t resident;  // blocks on a unit
  float ends;            // what a block's start and end cost
  float partials;        // and its partial results

  ShareModel(const Problem& problem, const Shape& shape, std::size_t batch_count,
             std::size_t slot_bytes, std::size_t compute_units)
      : groups(shape.tiling.groups),
        batches(batch_count),
        units(compute_units),
        resident(resident_threads / shape.threads),
        partials(0.5F * shape.tiling.outputs * slot_bytes / (shape.threads * batch_layers)) {
    // The other blocks hide them if they keep enough in flight, and have instructions to spare.
    const bool full = problem.bytes() / (groups * batches) * resident >= 72 << 10;
    ends = full && (shape.aligned || problem.element_bytes >= 4) ? 0.03F : 0.4F;
  }

  // Fewer blocks than fit are hardly faster each. Of more than fit, the last run nearly alone.
  float time(std::size_t shares) const {
    const float blocks = ceil_div(shares * groups, units);
    const float turns =
        blocks <= resident ? 0.3F * blocks + 0.9F * resident : blocks + 1.2F * resident;
    const float each = ceil_div(batches, shares) + ends;
    return shares == 1 ? turns * each : turns * (each + partials) + 1;
  }

  // Tries the most shares for 2, 3, ... blocks a unit, in growing steps.
  std::size_t best(std::size_t most) const {
    std::size_t chosen = 1;
    for (std::size_t blocks = 2, shares = 1; shares < most; blocks += 1 + blocks / 8) {
      shares = std::clamp(blocks * units / groups, shares + 1, most);
      blocks = std::max(blocks, shares * groups / units);
      const std::size_t even = even_piece(batches, shares, 1);
      if (time(even) < time(chosen)) chosen = even;
    }
    return chosen;
  }
};

inline Grid plan_grid(const Problem& problem, const Shape& shape, std::size_t batches,
                      std::size_t slot_bytes, std::size_t units) {
  const ShareModel model(problem, shape, batches, slot_bytes, units);
  const std::size_t room = units * Scratch::bytes_per_unit / (problem.outputs * slot_bytes);
  const std::size_t groups = shape.tiling.groups;
  const std::size_t shares =
      model.best(std::min({batches, room, std::size_t{shape.threads} * collector_batch}));

  // Workers follow the outermost axis that is cut, as memory does. That is worth up to 5%.
  int outer = problem.rank - 1;
  while (outer > 0 && shape.tiling.extents[outer] == problem.axes[outer].side) --outer;
  const bool by_share = problem.axes[outer].reduced;
  Grid grid{};
  grid.shares = shares;
  grid.workers = shares * groups;
  grid.group = {by_share ? 1 : shares, groups};
  grid.share = {by_share ? groups : 1, shares};
  if (shares == 1) return grid;

  // Collectors wait, so they must never fill the device. Each reads whole sectors of slots, and if
  // it can, all of its slots in one batch.
  const std::size_t most = std::max<std::size_t>(units - 1, 1);
  const std::size_t width =
      std::max({std::bit_floor(shape.threads / ceil_div(shares, collector_batch)), std::size_t{4},
                ceil_div(problem.outputs, most)});
  grid.collector_width = std::min<std::size_t>({width, problem.outputs, shape.threads});
  grid.collectors = std::min(ceil_div(problem.outputs, grid.collector_width), most);
  const std::size_t together = by_share ? units * model.resident / groups : 1;
  grid.awaited_share = shares - std::clamp<std::size_t>(together, 1, shares);
  return grid;
}

}  // namespace kstudy::ops::detail::reduction::layers
