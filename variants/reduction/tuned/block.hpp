// From threads to a block: shuffles within each wave, one trip through shared memory, and shuffles
// again. An input that one block can load at once needs nothing more.
#pragma once

#include "thread.hpp"

namespace tuned_reduction {

// Lanes are combined in groups of 32 on waves of 64 too, so that every loop here is unrolled.
inline constexpr unsigned group_size = 32;

// Gives each lane the result of its group of `Lanes`. All lanes of a wave must call it.
template <class Op, unsigned Lanes, class A>
__device__ __forceinline__ A fold_lanes(A value) {
#pragma unroll
  for (unsigned distance = Lanes / 2; distance > 0; distance /= 2) {
    value = Op{}(value, __shfl_xor_sync(0xffffffff, value, distance));
  }
  return value;
}

// Gives every thread the block's result. A barrier must come between two calls.
template <class Op, unsigned Threads, class A>
__device__ __forceinline__ A fold_block(A value) {
  constexpr unsigned groups = Threads / group_size;
  __shared__ A group_results[groups];
  value = fold_lanes<Op, group_size>(value);
  if (threadIdx.x % group_size == 0) group_results[threadIdx.x / group_size] = value;
  __syncthreads();  // every group's result is written
  return fold_lanes<Op, groups>(group_results[threadIdx.x % groups]);
}

template <class T, class Op>
__device__ __forceinline__ kstudy::Reduced<T, Op> to_result(Total<T, Op> total) {
  return static_cast<kstudy::Reduced<T, Op>>(static_cast<kstudy::Accumulator<T, Op>>(total));
}

// The second bound says that the block is alone, so the compiler does not delay loads to save
// registers.
template <class T, class Op, unsigned Threads, unsigned Items>
__global__ __launch_bounds__(Threads, 1) void one_block(kstudy::Reduced<T, Op>* out,
                                                        Input<T> input) {
  const Total<T, Op> total =
      fold_block<Op, Threads>(fold_share<Op, Threads, Items>(input, 0, input.vector_count));
  if (threadIdx.x == 0) *out = to_result<T, Op>(total);
}

template <class Op, unsigned Threads, unsigned Items, class T>
void launch_one_block(kstudy::Reduced<T, Op>* out, const Input<T>& input, kstudy::Gpu& gpu) {
  hipLaunchKernelGGL((one_block<T, Op, Threads, Items>), 1, Threads, 0, gpu.stream, out, input);
}

}  // namespace tuned_reduction
