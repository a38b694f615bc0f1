// Where blocks share a group, each leaves its partial results in slots, which have a row of all
// outputs for each share. Collector blocks combine them in a fixed order.
#pragma once

#include <kstudy/ops/reduce/axes/terms.hpp>
#include <kstudy/ops/reduce/layers/plan.hpp>
#include <kstudy/ops/reduce/slot.hpp>

namespace kstudy::ops::detail::reduction::layers {

template <class T, class Op>
__device__ __forceinline__ void collect_outputs(Reduced<T, Op>* out,
                                                Slot<Accumulator<T, Op>>* slots, const Plan& plan,
                                                unsigned collector, Mirror<T, Op> mirror,
                                                unsigned char* shared) {
  using A = Total<T, Op>;
  const Grid& grid = plan.grid;
  const unsigned width = grid.collector_width;
  const unsigned column = threadIdx.x % width, part = threadIdx.x / width;
  const unsigned parts = min(blockDim.x / width, (grid.shares - 1) / collector_batch + 1);
#pragma unroll 1
  for (unsigned first = collector * width; first < plan.outputs; first += grid.collectors * width) {
    // At first only one thread waits. All polling would slow the blocks beside them.
    const auto& last = slots[grid.awaited_share * plan.outputs + first];
    for (Accumulator<T, Op> seen; threadIdx.x == 0 && !last.peek(seen);) {
    }
    __syncthreads();  // also, the last round's parts are read

    const unsigned output = first + column;
    A total = Op::template identity<Accumulator<T, Op>>;
    if (output < plan.outputs && part < parts) {
      total =
          collect<Op, A, collector_batch>(slots + output, plan.outputs, part, parts, grid.shares);
    }
    total = fold_parts<Op>(total, reinterpret_cast<A*>(shared), column, width, part, parts);
    if (part == 0 && output < plan.outputs) out[output] = mirror.result(total);
  }
}

}  // namespace kstudy::ops::detail::reduction::layers
