// The shape of a layer, and the batches in which layers are loaded. Figures are for an H100, over
// about 2000 random reductions.
#pragma once

#include <kstudy/ops/reduce/axes/tiling.hpp>

namespace kstudy::ops::detail::reduction::layers {

// Three such blocks a compute unit have 80 registers a thread, and 96 KiB in flight. With four, an
// index of 16-bit elements spills, and nothing else is faster.
inline constexpr unsigned max_threads = 256;
inline constexpr unsigned resident_threads = 3 * max_threads;
inline constexpr unsigned batch_layers = 8;  // that a thread has in flight

struct Shape {
  Tiling tiling;
  bool aligned;        // whether all rows are whole vectors
  unsigned row_lanes;  // threads for a row
  unsigned threads;
};

// Where rows are not aligned, each may need one more vector, and each group of 32 lanes has one
// that only serves its neighbour: see load.hpp.
inline Shape grow_layer(const Problem& problem, unsigned most, std::size_t max_outputs,
                        bool aligned = true) {
  const unsigned length = 16 / problem.element_bytes, lead = aligned ? 0 : length - 1;
  const auto lanes = [=](std::size_t row) -> unsigned { return ceil_div(row + lead, length); };
  const unsigned owners = aligned ? 32 : 31;
  const Tiling tiling = grow_tile(problem, most / 32 * owners * length - lead, max_outputs,
                                  [&](std::size_t row) { return lanes(row) * length; });
  if (aligned && !rows_lie_on(16, problem, tiling))
    return grow_layer(problem, most, max_outputs, false);
  const unsigned row_lanes = lanes(tiling.row_length), all = row_lanes * tiling.rows;
  return {tiling, aligned, row_lanes, 32 * static_cast<unsigned>(ceil_div(all, owners))};
}

// A batch is a few steps that are evenly spaced in memory. They lie along the reduced axis that has
// the most.
struct Batches {
  unsigned layers, layers_in_last;
  std::size_t stride;  // from one layer to the next, in bytes
  Coordinate along_own, along_cut;
  bool own_is_cut;
  Walk<std::size_t, max_rank / 2> offsets;

  Batches(const Problem& problem, const Tiling& tiling) {
    const auto steps = [&](int i) { return ceil_div(problem.axes[i].side, tiling.extents[i]); };
    int own = tiling.reduced_cut;
    for (int i = own; i < problem.rank && steps(own) < batch_layers; i += 2) {
      if (steps(i) > steps(own)) own = i;
    }
    own_is_cut = own == tiling.reduced_cut;
    layers = even_piece(steps(own), batch_layers, 1);
    layers_in_last = (steps(own) - 1) % layers + 1;
    for (int i = tiling.reduced_cut; i < problem.rank; i += 2) {
      const std::size_t step = problem.axes[i].stride * tiling.extents[i] * problem.element_bytes;
      const unsigned taken = i == own ? layers : 1, count = ceil_div(steps(i), taken);
      if (i == tiling.reduced_cut) along_cut = {1, count};
      if (i == own) along_own = {offsets.count(), count};
      if (i == own) stride = step;
      offsets.add_axis(count, step * taken);
    }
  }
};

inline Shape choose_shape(const Problem& problem, std::size_t units) {
  // A layer with one output needs no pass through its cells.
  const Axis& inner = problem.axes[0];
  const bool long_rows = inner.reduced && inner.side * problem.element_bytes >= 768;
  Shape best = grow_layer(problem, max_threads, long_rows ? 1 : problem.outputs);

  // Narrower layers make more groups and fewer partial results. But memory is slow on rows of under
  // 256 bytes, or twice that if they share cache lines.
  while (best.tiling.outputs > 16 && best.tiling.groups < 12 * units) {
    const Shape narrower = grow_layer(problem, max_threads, ceil_div(best.tiling.outputs, 2));
    const unsigned shortest = rows_lie_on(128, problem, narrower.tiling) ? 256 : 512;
    if (narrower.tiling.row_length * problem.element_bytes < shortest) break;
    best = narrower;
  }

  // A batch takes as long however little is in it, and smaller layers may fill theirs better.
  const auto filled = [&](const Shape& shape) {
    const float batches = shape.tiling.groups * Batches(problem, shape.tiling).offsets.count();
    return problem.bytes() / (batches * shape.threads * batch_layers * 16);
  };
  const std::size_t outputs = best.tiling.outputs;
  float fullest = filled(best);
  for (const unsigned threads : {192, 128, 96}) {
    if (fullest > 0.83F) break;
    const Shape smaller = grow_layer(problem, threads, outputs);
    if (const float share = filled(smaller); share > 1.05F * fullest) {
      fullest = share;
      best = smaller;
    }
  }
  return best;
}

}  // namespace kstudy::ops::detail::reduction::layers
