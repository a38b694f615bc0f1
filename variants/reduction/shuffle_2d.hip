// shuffle in a 2D block, 8 threads wide, where a wave is a patch of 4 or 8 rows. It folds the
// patch down its columns and then along its top row. Traffic and shuffle count are unchanged.
#include <kstudy/reduction.hpp>

namespace {

constexpr unsigned block_width = 8;
constexpr unsigned block_height = 32;
constexpr unsigned block_size = block_width * block_height;

// Leaves the result in the patch's top left lane. Every lane of the wave must call it.
template <class Op, class A>
__device__ __forceinline__ A reduce_wave(A value) {
  // Lanes are numbered x first, so the thread one row down is block_width lanes on.
  const unsigned patch_height = warpSize / block_width;
#pragma unroll  // warpSize is not a constant expression, so count down from the tallest patch
  for (unsigned down = kstudy::max_wave_size / block_width / 2; down > 0; down /= 2) {
    if (down < patch_height) value = Op{}(value, kstudy::shuffle_down(value, down * block_width));
  }
  // The last argument keeps each shuffle inside its row.
#pragma unroll
  for (unsigned right = block_width / 2; right > 0; right /= 2) {
    value = Op{}(value, kstudy::shuffle_down(value, right, block_width));
  }
  return value;
}

// A is the type to compute in.
template <class A, class Op, class Out, class In>
__global__ void __launch_bounds__(block_size)
    reduce_blocks(Out* out, const In* in, std::size_t count) {
  __shared__ A wave_results[block_size / 32];  // enough for either wave size
  const unsigned thread = threadIdx.y * block_width + threadIdx.x;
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
  const dim3 block(block_width, block_height);
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(count, block_size));
  if (blocks == 1) {
    reduce_blocks<A, Op, Out, In><<<1, block, 0, gpu.stream>>>(out, in, count);
  } else {
    A* partials = gpu.scratch<A>(blocks);
    reduce_blocks<A, Op, A, In><<<blocks, block, 0, gpu.stream>>>(partials, in, count);
    reduce<A, Op>(out, partials, blocks, gpu);
  }
}

template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>& p, kstudy::Gpu& gpu) {
  reduce<kstudy::Accumulator<T, Op>, Op>(p.out, p.in, p.count, gpu);
}

}  // namespace

KSTUDY_VARIANT(reduction, shuffle_2d, launch, "Shuffles along both axes of a 2D block",
               kstudy::with_bf16);
