// Many blocks in one launch, portably: each leaves its result in memory and takes a ticket, and the
// block that draws the last ticket combines them. It does so in the order of the blocks' numbers,
// not of their arrival, so a float sum has the same bits every time.
#pragma once

#include "block.hpp"

namespace tuned_reduction {

template <class T, class Op, unsigned Threads, unsigned Items>
__global__ __launch_bounds__(Threads) void last_block(kstudy::Reduced<T, Op>* out, Input<T> input,
                                                      unsigned span, volatile Total<T, Op>* results,
                                                      unsigned* tickets) {
  using A = Total<T, Op>;
  __shared__ bool last;

  const A mine = fold_block<Op, Threads>(fold_share<Op, Threads, Items>(input, blockIdx.x, span));
  if (threadIdx.x == 0) {
    results[blockIdx.x] = mine;
    __threadfence();  // whoever sees this ticket taken sees the result
    last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1;  // wraps to 0 for the next launch
    __threadfence();  // and the other results are read only after their tickets
  }
  __syncthreads();  // `last` is written, and fold_block's shared memory is free again

  if (last) {
    GrandTotal<T, Op> total{Op::template identity<A>};
    for (unsigned block = threadIdx.x; block < gridDim.x; block += Threads) {
      total = Op{}(total, GrandTotal<T, Op>{results[block]});
    }
    total = fold_block<Op, Threads>(total);
    if (threadIdx.x == 0) *out = to_result<T, Op>(total);
  }
}

template <class Op, unsigned Threads, unsigned Items, class T>
void launch_many_blocks(kstudy::Reduced<T, Op>* out, const Input<T>& input, kstudy::Gpu& gpu) {
  // Every block pays for two fences and a ticket, so there are only a few for each compute unit.
  const unsigned span = share_span<Threads, Items>(input.vector_count, 8 * gpu.compute_units, gpu);
  const unsigned blocks = kstudy::ceil_div(input.vector_count, span);
  auto* const results = gpu.scratch<Total<T, Op>>(blocks);
  auto* const tickets = gpu.scratch<unsigned>(1);
  hipLaunchKernelGGL((last_block<T, Op, Threads, Items>), blocks, Threads, 0, gpu.stream, out,
                     input, span, results, tickets);
}

}  // namespace tuned_reduction
