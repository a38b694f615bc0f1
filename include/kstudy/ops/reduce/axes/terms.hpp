// How both kernels combine terms. They know only Sum, Max and ArgMax: a minimum is the maximum of
// the mirrored elements, which leaves two fifths fewer kernels to compile.
#pragma once

#include <kstudy/operations.hpp>
#include <kstudy/ops/reduce/flat/thread.hpp>

namespace kstudy::ops::detail::reduction {

// A total without its index.
template <class T, class Op>
using Value = std::conditional_t<finds_index<Op>, kstudy::detail::Widened<T>, Accumulator<T, Op>>;

// Reverses the order of values, if it is on. A NaN stays one.
template <class T, class Op>
struct Mirror {
  using V = Value<T, Op>;
  V all_bits_or_sign;

  static Mirror switched(bool on) { return {on ? V(-1) : V(std::is_integral_v<V> ? 0 : 1)}; }

  __device__ __forceinline__ V operator()(V value) const {
    if constexpr (std::is_same_v<Op, Sum>) {
      return value;
    } else if constexpr (std::is_integral_v<V>) {
      return value ^ all_bits_or_sign;
    } else if constexpr (finds_index<Op>) {
      return value * all_bits_or_sign +
             0;  // one instruction still, after which no zero is negative
    } else {
      return value * all_bits_or_sign;
    }
  }

  __device__ __forceinline__ V term(T element) const { return (*this)(static_cast<V>(element)); }

  template <class A>
  __device__ __forceinline__ Reduced<T, Op> result(A total) const {
    if constexpr (finds_index<Op>) {
      return total.index;
    } else {
      return static_cast<Reduced<T, Op>>((*this)(static_cast<V>(total)));
    }
  }
};

// Op on values alone. From sm_80 on, a float maximum that keeps NaN is one instruction.
template <class Op>
struct OnValues {
  template <class V>
  __device__ __forceinline__ V operator()(V a, V b) const {
    if constexpr (std::is_same_v<Op, Sum>) {
      return Sum{}(a, b);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    } else if constexpr (std::is_same_v<V, float>) {
      asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
      return a;
#endif
    } else {
      return Max{}(a, b);
    }
  }
};

template <class Op>
using Combine = std::conditional_t<finds_index<Op>, Op, OnValues<Op>>;

// Gives part 0 of each output the whole, eight parts at a time. All threads call it; those with no
// part have a `part` of `parts` or more.
template <class Op, class A>
__device__ __forceinline__ A fold_parts(A total, A* shared, unsigned output, unsigned outputs,
                                        unsigned part, unsigned parts) {
#pragma unroll 1
  while (parts > 1) {
    const unsigned left = (parts + 7) / 8;
    if (part >= left && part < parts) shared[output + part * outputs] = total;
    __syncthreads();  // they are written; no thread writes twice, so no barrier is needed after
    if (part < left) {
      A totals[8] = {total};
#pragma unroll
      for (unsigned i = 1; i < 8; ++i) {  // a branch would make the reads wait for each other
        const unsigned other = part + i * left;
        totals[i] = shared[output + min(other, parts - 1) * outputs];
        if (std::is_same_v<Op, Sum> && other >= parts) totals[i] = A{};
      }
      total = fold_tree<Combine<Op>, 8>(totals);
    }
    parts = left;
  }
  return total;
}

}  // namespace kstudy::ops::detail::reduction
