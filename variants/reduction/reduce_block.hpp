// The way that shuffle.hip reduces a block, for the rungs above it.
#pragma once

#include <kstudy/reduction.hpp>

namespace rungs {

inline constexpr unsigned block_size = 256;

// Leaves the result in lane 0. Every lane of the wave must call it.
template <class Op, class A>
__device__ __forceinline__ A reduce_wave(A value) {
#pragma unroll  // warpSize is not a constant expression, so count down from the widest wave
  for (int half = kstudy::max_wave_size / 2; half > 0; half /= 2) {
    if (half < warpSize) value = Op{}(value, kstudy::shuffle_down(value, half));
  }
  return value;
}

// Leaves the result in thread 0. Every thread must call it, with a barrier between two calls.
template <class Op, class A>
__device__ __forceinline__ A reduce_block(A value) {
  __shared__ A wave_results[block_size / 32];  // enough for either wave size
  const unsigned lane = threadIdx.x % warpSize;
  const unsigned wave = threadIdx.x / warpSize;

  value = reduce_wave<Op>(value);
  if (lane == 0) wave_results[wave] = value;
  __syncthreads();  // the first wave reads what the others wrote

  if (wave != 0) return value;
  value = Op::template identity<A>;
  if (lane < block_size / warpSize) value = wave_results[lane];
  return reduce_wave<Op>(value);
}

}  // namespace rungs
