// From threads to a block: one trip through shared memory, and shuffles in the first wave. An input
// that one block can load at once needs nothing more.
#pragma once

#include <kstudy/ops/reduce/flat/compensated.hpp>
#include <kstudy/ops/reduce/flat/thread.hpp>

namespace kstudy::ops::detail::reduction {

// What the block that writes the result combines in.
template <class T, class Op>
using GrandTotal = std::conditional_t<std::is_same_v<T, double> && std::is_same_v<Op, Sum>,
                                      Compensated, Total<T, Op>>;

template <class A>
__device__ __forceinline__ A swap_lanes(A value, unsigned distance) {
  if constexpr (std::is_same_v<A, Compensated>) {
    return A(swap_lanes(value.sum, distance), swap_lanes(value.lost, distance));
  } else {
    return from_lane_xor(value, distance);
  }
}

// Lanes are combined in groups of 32 on waves of 64 too, so that every loop here is unrolled.
inline constexpr unsigned group_size = 32;

// Gives the first wave the block's result. A barrier must come between two calls.
// The shuffles follow the barrier because they are slow on lanes that are apart, as those of
// collector.hpp are after waiting for partial results.
template <class Op, unsigned Threads, class A>
__device__ __forceinline__ A fold_block(A value) {
  constexpr unsigned groups = Threads / group_size;
  __shared__ A values[Threads];
  values[threadIdx.x] = value;
  __syncthreads();  // every thread's value is written
  if (threadIdx.x / warpSize != 0) return value;

  A column[groups];
#pragma unroll
  for (unsigned group = 0; group < groups; ++group) {
    column[group] = values[group * group_size + threadIdx.x % group_size];
  }
  value = fold_tree<Op, groups>(column);
#pragma unroll
  for (unsigned distance = group_size / 2; distance > 0; distance /= 2) {
    value = Op{}(value, swap_lanes(value, distance));
  }
  return value;
}

template <class T, class Op>
__device__ __forceinline__ Reduced<T, Op> to_result(GrandTotal<T, Op> total) {
  return static_cast<Reduced<T, Op>>(static_cast<Accumulator<T, Op>>(total));
}

// The second bound says that the block is alone, so the compiler does not delay loads to save
// registers.
template <class T, class Op, unsigned Threads, unsigned Items>
__global__ __launch_bounds__(Threads, 1) void one_block(Reduced<T, Op>* out, Input<T> input) {
  const GrandTotal<T, Op> mine{fold_share<Op, Threads, Items>(input, 0, input.vector_count)};
  const GrandTotal<T, Op> total = fold_block<Op, Threads>(mine);
  if (threadIdx.x == 0) *out = to_result<T, Op>(total);
}

}  // namespace kstudy::ops::detail::reduction
