// shuffle with no further passes: each block folds its result into the total with one atomic.
// Atomics on one address take turns, so there are few blocks. The order of their turns varies, and
// with it the last bits of a float sum.
#include <kstudy/reduction.hpp>

#include "reduce_block.hpp"

namespace {

using rungs::block_size;
constexpr unsigned most_blocks = 1024;

template <class Op, class A>
__device__ void fold_atomically(A* total, A value) {
  using Bits = std::conditional_t<sizeof(A) == 4, unsigned, unsigned long long>;
  auto* const bits = reinterpret_cast<Bits*>(total);
  if constexpr (std::is_same_v<Op, kstudy::Sum> && std::is_integral_v<A>) {
    atomicAdd(bits, static_cast<Bits>(value));
  } else {
    if constexpr (std::is_same_v<Op, kstudy::Sum>) {
      // NVIDIA's atomicAdd flushes denormal floats to zero, so a tiny value goes the long way.
      if (value > 1e-30F || value < -1e-30F) return void(atomicAdd(total, value));
    }
    // Any other operation: swap the result in, and start again if another block came between.
    for (Bits seen = *static_cast<volatile Bits*>(bits);;) {
      const auto wanted = __builtin_bit_cast(Bits, Op{}(__builtin_bit_cast(A, seen), value));
      if (wanted == seen) return;
      const Bits found = atomicCAS(bits, seen, wanted);
      if (found == seen) return;
      seen = found;
    }
  }
}

template <class Op, class A, class T>
__global__ void __launch_bounds__(block_size)
    reduce_blocks(A* total, const T* in, std::size_t count) {
  A value = Op::template identity<A>;
  for (std::size_t i = blockIdx.x * block_size + threadIdx.x; i < count;
       i += gridDim.x * block_size) {
    value = Op{}(value, A(in[i]));
  }
  value = rungs::reduce_block<Op>(value);
  if (threadIdx.x == 0) fold_atomically<Op>(total, value);
}

template <class A>
__global__ void start(A* total, A identity) {
  *total = identity;
}

template <class Out, class A>
__global__ void narrow(Out* out, const A* total) {
  *out = Out(*total);
}

template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>& p, kstudy::Gpu& gpu) {
  using A = kstudy::Accumulator<T, Op>;
  // Not every GPU has atomics of 16 bits, so such a result is made in a float.
  constexpr bool in_place = std::is_same_v<A, kstudy::Reduced<T, Op>>;
  A* const total = in_place ? reinterpret_cast<A*>(p.out) : gpu.scratch<A>(1);
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(p.count, block_size), most_blocks);
  start<<<1, 1, 0, gpu.stream>>>(total, Op::template identity<A>);
  reduce_blocks<Op><<<blocks, block_size, 0, gpu.stream>>>(total, p.in, p.count);
  if constexpr (!in_place) narrow<<<1, 1, 0, gpu.stream>>>(p.out, total);
}

}  // namespace

KSTUDY_VARIANT(reduction, atomic, launch, "Shuffles, then one atomic a block",
               kstudy::nondeterministic, kstudy::with_bf16);
