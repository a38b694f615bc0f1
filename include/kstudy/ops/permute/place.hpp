// One block's part of the plan.
#pragma once

#include <kstudy/ops/permute/plan.hpp>

namespace kstudy::ops::detail::permutation {

struct alignas(16) Place {
  std::int64_t source;  // the box's corner from the source's beginning, less what Plan::rows adds
  unsigned out;         // its corner in the output
  unsigned first_row, rows, row_length;
  unsigned runs, run_length;
  unsigned first_in_run;   // where to start Plan::in_run
  unsigned before, after;  // elements of the line on either side of a run, up to the halo
  unsigned origin;         // added to the cells that the maps give
};

template <class T>
__device__ __forceinline__ Place find_place(const T* in, const Plan<T>& plan) {
  // The last box may have to clip its loads, which is slow, so it goes first.
  const unsigned box = (blockIdx.x == 0 ? gridDim.x : blockIdx.x) - 1;
  const Offsets corner = plan.boxes(box);
  const unsigned row_piece = plan.row_piece.of(box), run_piece = plan.run_piece.of(box);
  const unsigned first_row = run_piece * plan.row_count.step;
  const Offsets first = plan.rows(first_row);
  const unsigned before = run_piece * plan.run_length.step;
  const unsigned run_length = plan.run_length.in_piece(run_piece);
  return {.source = corner.wide - plan.source_begin,
          .out = corner.narrow,
          .first_row = first_row,
          .rows = plan.row_count.in_piece(run_piece),
          .row_length = plan.row_length.in_piece(row_piece),
          .runs = plan.run_count.in_piece(row_piece),
          .run_length = run_length,
          .first_in_run = first_row == 0 ? 0 : before,
          .before = min(plan.halo, before),
          .after = min(plan.halo, plan.run_length.total - before - run_length),
          .origin = misalignment(in, corner.wide + first.wide, Vector<T>::length) - first.narrow};
}

}  // namespace kstudy::ops::detail::permutation
