// Each launch folds the upper half of the array onto the lower half, one thread a pair. That takes
// log2(count) launches, and the partial results triple the traffic: they are written and read back.
#include <kstudy/reduction.hpp>

namespace {

constexpr unsigned block_size = 256;

// The length after one fold. An empty input still yields one value, the identity.
__host__ __device__ std::size_t folded(std::size_t count) {
  return count < 2 ? 1 : (count + 1) / 2;
}

// A is the type to compute in. `out` may be `in`: only thread i touches elements i and i + half.
template <class A, class Op, class Out, class In>
__global__ void fold_halves(Out* out, const In* in, std::size_t count) {
  const std::size_t half = folded(count);
  const std::size_t first = blockIdx.x * block_size + threadIdx.x;
  for (std::size_t i = first; i < half; i += gridDim.x * block_size) {
    A value = Op::template identity<A>;
    if (i < count) value = A(in[i]);
    if (i + half < count) value = Op{}(value, A(in[i + half]));
    out[i] = Out(value);
  }
}

template <class A, class Op, class Out, class In>
void fold(Out* out, const In* in, std::size_t count, kstudy::Gpu& gpu) {
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(folded(count), block_size));
  fold_halves<A, Op, Out, In><<<blocks, block_size, 0, gpu.stream>>>(out, in, count);
}

template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>& p, kstudy::Gpu& gpu) {
  using A = kstudy::Accumulator<T, Op>;
  std::size_t count = folded(p.count);
  A* partials = gpu.scratch<A>(count);
  fold<A, Op>(partials, p.in, p.count, gpu);
  for (; count > 2; count = folded(count)) fold<A, Op>(partials, partials, count, gpu);
  fold<A, Op>(p.out, partials, count, gpu);
}

}  // namespace

KSTUDY_VARIANT(reduction, naive, launch, "Pairwise passes through global memory",
               kstudy::with_bf16);
