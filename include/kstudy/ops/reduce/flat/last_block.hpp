// Many blocks in one launch, portably: each puts its partial result in a slot and takes a ticket,
// and the block that draws the last ticket combines them. No block waits for another to start.
#pragma once

#include <kstudy/ops/reduce/flat/block.hpp>
#include <kstudy/ops/reduce/slot.hpp>
#include <kstudy/ops/workspace.hpp>

namespace kstudy::ops::detail::reduction {

template <class T, class Op, unsigned Threads, unsigned Items>
__global__ __launch_bounds__(Threads) void last_block(Reduced<T, Op>* out, Input<T> input,
                                                      unsigned span, Slot<Total<T, Op>>* slots,
                                                      unsigned* tickets) {
  __shared__ bool last;

  const auto mine =
      fold_block<Op, Threads>(fold_share<Op, Threads, Items>(input, blockIdx.x, span));
  if (threadIdx.x == 0) {
    slots[blockIdx.x].put(mine);
    __threadfence();  // whoever sees this ticket taken sees the result
    last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1;  // wraps to 0 for the next launch
    __threadfence();  // and the other results are read only after their tickets
  }
  __syncthreads();  // `last` is written, and fold_block's shared memory is free again

  if (last) {
    const auto total = fold_block<Op, Threads>(
        collect<Op, GrandTotal<T, Op>, 1>(slots, 1, threadIdx.x, Threads, gridDim.x));
    if (threadIdx.x == 0) *out = to_result<T, Op>(total);
  }
}

template <class Op, unsigned Threads, unsigned Items, class T>
Status launch_many_blocks(Reduced<T, Op>* out, const Input<T>& input, const Scratch& scratch,
                          Stream stream) {
  // Every block pays for two fences and a ticket, so there are only a few for each compute unit.
  const int units = scratch.compute_units;
  const unsigned span = share_span<Threads, Items>(input.vector_count, 8 * units, units);
  const unsigned blocks = ceil_div(input.vector_count, span);
  auto* const slots = static_cast<Slot<Total<T, Op>>*>(scratch.memory);
  return launch(last_block<T, Op, Threads, Items>, blocks, Threads, stream, out, input, span, slots,
                reinterpret_cast<unsigned*>(slots + blocks));
}

}  // namespace kstudy::ops::detail::reduction
