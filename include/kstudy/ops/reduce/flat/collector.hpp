// Many blocks in one launch, on NVIDIA: each puts its partial result in a slot and is gone, and one
// more block collects them as they come. With no fence and no ticket, one trip to the cache lies
// between the last load and the result, instead of three.
//
// Only the collector waits, for blocks that never do, so the grid finishes in whatever order its
// blocks start, given room for two at a time.
#pragma once

#include <kstudy/ops/reduce/flat/block.hpp>
#include <kstudy/ops/reduce/slot.hpp>
#include <kstudy/ops/workspace.hpp>

namespace kstudy::ops::detail::reduction {

// The second bound holds the compiler to 64 registers, so that two blocks of 512 fit on a unit.
template <class T, class Op, unsigned Threads, unsigned Items>
__global__ __launch_bounds__(Threads, 1024 / Threads) void collector(Reduced<T, Op>* out,
                                                                     Input<T> input, unsigned span,
                                                                     Slot<Total<T, Op>>* slots) {
  if (blockIdx.x != 0) {
    const unsigned share = blockIdx.x - 1;
    const auto mine = fold_block<Op, Threads>(fold_share<Op, Threads, Items>(input, share, span));
    if (threadIdx.x == 0) slots[share].put(mine);
    return;
  }
  const auto total = fold_block<Op, Threads>(
      collect<Op, GrandTotal<T, Op>, 1>(slots, 1, threadIdx.x, Threads, gridDim.x - 1));
  if (threadIdx.x == 0) *out = to_result<T, Op>(total);
}

template <class Op, unsigned Threads, unsigned Items, class T>
Status launch_many_blocks(Reduced<T, Op>* out, const Input<T>& input, const Scratch& scratch,
                          Stream stream) {
  // On an H100 that is one round of loads a block up to 4 GiB.
  const int units = scratch.compute_units;
  const unsigned span = share_span<Threads, Items>(input.vector_count, 512 * units, units);
  return launch(collector<T, Op, Threads, Items>, ceil_div(input.vector_count, span) + 1, Threads,
                stream, out, input, span, static_cast<Slot<Total<T, Op>>*>(scratch.memory));
}

}  // namespace kstudy::ops::detail::reduction
