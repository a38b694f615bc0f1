// All that the host works out for layers.hpp.
#pragma once

#include <kstudy/ops/reduce/layers/grid.hpp>

namespace kstudy::ops::detail::reduction::layers {

struct Plan {
  Grid grid;
  std::size_t bytes, outputs;  // of the problem
  bool aligned, read_once;
  LongDivisor row_lanes;
  TileSize sizes[2][2];  // by whether the group and the step are the last along their cut axes
  Walk<std::size_t, max_tile_axes> rows;  // their offsets in the input, in bytes
  Groups groups;
  Batches batches;

  // A cell is an element's place in the layer. Each thread has a whole vector of them.
  LongDivisor layer_outputs;
  unsigned parts;                                          // threads for each of those
  Walk<unsigned, max_tile_axes> output_cells, term_cells;  // which add up to a term's cell

  Plan(const Problem& problem, const Shape& shape, unsigned slot_bytes, int units)
      : bytes(problem.bytes()),
        outputs(problem.outputs),
        aligned(shape.aligned),
        read_once(is_read_once(problem, shape.tiling)),
        row_lanes(shape.row_lanes),
        groups(problem, shape.tiling),
        batches(problem, shape.tiling),
        layer_outputs(shape.tiling.outputs) {
    const Tiling& tiling = shape.tiling;
    grid = plan_grid(problem, shape, batches.offsets.count(), slot_bytes, units);
    for (const bool last_kept : {false, true}) {
      for (const bool last_reduced : {false, true}) {
        sizes[last_kept][last_reduced] = tile_size(problem, tiling, last_kept, last_reduced);
      }
    }

    unsigned cells = 1;
    for (int i = 0; i < problem.rank; cells *= tiling.extents[i++]) {
      const Axis& axis = problem.axes[i];
      if (i == tiling.row_axes) cells = shape.row_lanes * 16 / problem.element_bytes;
      if (i >= tiling.row_axes)
        rows.add_axis(tiling.extents[i], axis.stride * problem.element_bytes);
      (axis.reduced ? term_cells : output_cells).add_axis(tiling.extents[i], cells);
    }
    const std::size_t most_parts = tiling.outputs == 1 ? shape.threads : term_cells.count();
    parts = std::clamp<std::size_t>(shape.threads / tiling.outputs, 1, most_parts);
  }
};

}  // namespace kstudy::ops::detail::reduction::layers
