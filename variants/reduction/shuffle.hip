// The folds within a wave go from register to register, by shuffles. Shared memory carries only
// one value a wave, behind one barrier instead of eight. Global traffic is unchanged.
#include <kstudy/reduction.hpp>

namespace {

constexpr unsigned block_size = 256;

// Leaves the result in lane 0. Every lane of the wave must call it.
template <class Op, class A>
__device__ __forceinline__ A reduce_wave(A value) {
#pragma unroll  // warpSize is not a constant expression, so count down from the widest wave
  for (int half = kstudy::max_wave_size / 2; half > 0; half /= 2) {
    if (half < warpSize) value = Op{}(value, kstudy::shuffle_down(value, half));
  }
  return value;
}

// A is the type to compute in.
template <class A, class Op, class Out, class In>
__global__ void __launch_bounds__(block_size)
    reduce_blocks(Out* out, const In* in, std::size_t count) {
  __shared__ A wave_results[block_size / 32];  // enough for either wave size
  const unsigned thread = threadIdx.x;
  const unsigned lane = thread % warpSize;
  const unsigned wave = thread / warpSize;

  // The grid stops at 65,535 blocks, so on a longer input a thread takes several elements.
  A value = Op::template identity<A>;
  for (std::size_t i = blockIdx.x * block_size + thread; i < count; i += gridDim.x * block_size) {
    value = Op{}(value, A(in[i]));
  }

  value = reduce_wave<Op>(value);
  if (lane == 0) wave_results[wave] = value;
  __syncthreads();  // the first wave reads what the others wrote

  if (wave == 0) {
    value = Op::template identity<A>;
    if (lane < block_size / warpSize) value = wave_results[lane];
    value = reduce_wave<Op>(value);
    if (lane == 0) out[blockIdx.x] = Out(value);
  }
}

// Each pass leaves one value a block, and the next pass reduces those. No atomics are involved, so
// a float sum adds in the same order every time.
template <class A, class Op, class Out, class In>
void reduce(Out* out, const In* in, std::size_t count, kstudy::Gpu& gpu) {
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(count, block_size));
  if (blocks == 1) {
    reduce_blocks<A, Op, Out, In><<<1, block_size, 0, gpu.stream>>>(out, in, count);
  } else {
    A* partials = gpu.scratch<A>(blocks);
    reduce_blocks<A, Op, A, In><<<blocks, block_size, 0, gpu.stream>>>(partials, in, count);
    reduce<A, Op>(out, partials, blocks, gpu);
  }
}

template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>& p, kstudy::Gpu& gpu) {
  reduce<kstudy::Accumulator<T, Op>, Op>(p.out, p.in, p.count, gpu);
}

}  // namespace

KSTUDY_VARIANT(reduction, shuffle, launch, "Shuffles within a wave, shared memory between waves",
               kstudy::with_bf16);
