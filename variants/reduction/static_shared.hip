// naive's folds, moved into shared memory: a block reduces 256 elements to one before it writes
// anything. Global traffic falls to the input alone, and 2^24 elements take 3 launches, not 24.
#include <kstudy/reduction.hpp>

namespace {

constexpr unsigned block_size = 256;

// A is the type to compute in.
template <class A, class Op, class Out, class In>
__global__ void __launch_bounds__(block_size)
    reduce_blocks(Out* out, const In* in, std::size_t count) {
  __shared__ A cells[block_size];
  const unsigned thread = threadIdx.x;

  // The grid stops at 65,535 blocks, so on a longer input a thread takes several elements.
  A value = Op::template identity<A>;
  for (std::size_t i = blockIdx.x * block_size + thread; i < count; i += gridDim.x * block_size) {
    value = Op{}(value, A(in[i]));
  }
  cells[thread] = value;

  // Folding halves, not neighbours, keeps the busy threads together and their cells in distinct
  // banks.
  for (unsigned half = block_size / 2; half > 0; half /= 2) {
    __syncthreads();  // another thread wrote the upper cell; lanes of one wave need this too
    if (thread < half) cells[thread] = Op{}(cells[thread], cells[thread + half]);
  }
  if (thread == 0) out[blockIdx.x] = Out(cells[0]);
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

KSTUDY_VARIANT(reduction, static_shared, launch, "A tree in shared memory for each block",
               kstudy::with_bf16);
