// static_shared with the tree sized at launch, so the host can shrink the block to fit a short
// pass. The traffic is the same; the price is a loop that the compiler can no longer unroll.
#include <kstudy/reduction.hpp>

namespace {

// A is the type to compute in. The block size must be a power of two.
template <class A, class Op, class Out, class In>
__global__ void reduce_blocks(Out* out, const In* in, std::size_t count) {
  // Declared as bytes: every instance of the template must give this array the same type.
  extern __shared__ __align__(16) unsigned char shared_bytes[];
  A* cells = reinterpret_cast<A*>(shared_bytes);
  const unsigned thread = threadIdx.x;

  // The grid stops at 65,535 blocks, so on a longer input a thread takes several elements.
  A value = Op::template identity<A>;
  for (std::size_t i = blockIdx.x * blockDim.x + thread; i < count; i += gridDim.x * blockDim.x) {
    value = Op{}(value, A(in[i]));
  }
  cells[thread] = value;

  // Folding halves, not neighbours, keeps the busy threads together and their cells in distinct
  // banks.
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();  // another thread wrote the upper cell; lanes of one wave need this too
    if (thread < half) cells[thread] = Op{}(cells[thread], cells[thread + half]);
  }
  if (thread == 0) out[blockIdx.x] = Out(cells[0]);
}

// Each pass leaves one value a block, and the next pass reduces those. No atomics are involved, so
// a float sum adds in the same order every time.
template <class A, class Op, class Out, class In>
void reduce(Out* out, const In* in, std::size_t count, kstudy::Gpu& gpu) {
  unsigned block_size = gpu.wave_size;
  while (block_size < count && block_size < 256) block_size *= 2;
  const std::size_t bytes = block_size * sizeof(A);
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(count, block_size));
  if (blocks == 1) {
    reduce_blocks<A, Op, Out, In><<<1, block_size, bytes, gpu.stream>>>(out, in, count);
  } else {
    A* partials = gpu.scratch<A>(blocks);
    reduce_blocks<A, Op, A, In><<<blocks, block_size, bytes, gpu.stream>>>(partials, in, count);
    reduce<A, Op>(out, partials, blocks, gpu);
  }
}

template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>& p, kstudy::Gpu& gpu) {
  reduce<kstudy::Accumulator<T, Op>, Op>(p.out, p.in, p.count, gpu);
}

}  // namespace

KSTUDY_VARIANT(reduction, dynamic_shared, launch, "A shared-memory tree, sized at launch",
               kstudy::with_bf16);
