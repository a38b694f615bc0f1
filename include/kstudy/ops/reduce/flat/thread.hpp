// One thread's share of the input: several 16-byte loads in flight, then a balanced tree over what
// they bring. The tree's additions are independent, and it rounds less than a running total would.
#pragma once

#include <kstudy/operations.hpp>
#include <kstudy/ops/runtime.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace kstudy::ops::detail::reduction {

// What results are combined in, once a thread has folded a round of loads. Float sums go on in
// double: that is one slow addition for a whole round, and the large totals are no longer rounded.
template <class T, class Op>
using Total =
    std::conditional_t<std::is_same_v<Accumulator<T, Op>, float> && std::is_same_v<Op, Sum>, double,
                       Accumulator<T, Op>>;

template <class T>
struct alignas(16) Vector {
  static constexpr unsigned length = 16 / sizeof(T);
  T elements[length];
};

template <class T>
__device__ __forceinline__ Vector<T> load_once(const Vector<T>* from) {
#ifdef __CUDA_ARCH__
  // Marked as read only once. On an H100 that is worth up to 2% from 2^24 floats on.
  const uint4 bits = __ldcs(reinterpret_cast<const uint4*>(from));
  Vector<T> vector;
  __builtin_memcpy(static_cast<void*>(&vector), &bits, sizeof(vector));
  return vector;
#else
  return *from;
#endif
}

// The input as whole vectors that start on a cache line, and the loose elements around them.
template <class T>
struct Input {
  const Vector<T>* vectors;
  std::size_t vector_count;
  unsigned head;   // loose elements before the vectors
  unsigned loose;  // those and the ones after
};

inline constexpr unsigned line_bytes = 128;

template <class T>
Input<T> split(const T* in, std::size_t count) {
  const std::size_t to_line = -reinterpret_cast<std::uintptr_t>(in) % line_bytes / sizeof(T);
  const std::size_t head = std::min(to_line, count);
  return {reinterpret_cast<const Vector<T>*>(in + head), (count - head) / Vector<T>::length,
          static_cast<unsigned>(head),
          static_cast<unsigned>(head + (count - head) % Vector<T>::length)};
}

// How many vectors each block takes. One round of loads is best: blocks start in order, so the
// input is then read from end to end. A small input is cut finer to reach all compute units, and
// a huge one coarser to need no more than `max_shares`.
template <unsigned Threads, unsigned Items>
unsigned share_span(std::size_t vector_count, std::size_t max_shares, int compute_units) {
  const std::size_t loads = ceil_div(vector_count, Threads);
  const std::size_t spread = ceil_div(loads, compute_units);
  const std::size_t rounds = ceil_div(loads, Items * max_shares);
  return Threads * std::min(spread, rounds * Items);
}

template <class Op, unsigned Count, class A>
__device__ __forceinline__ A fold_tree(const A* values) {
  if constexpr (Count == 1) {
    return values[0];
  } else {
    return Op{}(fold_tree<Op, Count / 2>(values),
                fold_tree<Op, Count - Count / 2>(values + Count / 2));
  }
}

template <class Op, class T>
__device__ __forceinline__ Accumulator<T, Op> fold_vector(const Vector<T>& vector) {
  Accumulator<T, Op> values[Vector<T>::length];
#pragma unroll
  for (unsigned i = 0; i < Vector<T>::length; ++i) {
    values[i] = static_cast<Accumulator<T, Op>>(vector.elements[i]);
  }
  return fold_tree<Op, Vector<T>::length>(values);
}

// The calling thread's part of share number `share`, which is `span` vectors long. The loose
// elements belong to share 0.
template <class Op, unsigned Threads, unsigned Items, class T>
__device__ __forceinline__ Total<T, Op> fold_share(const Input<T>& input, unsigned share,
                                                   unsigned span) {
  using A = Accumulator<T, Op>;
  static_assert(Threads >= (line_bytes + 16) / sizeof(T), "a thread takes one loose element");

  Vector<T> neutral;
#pragma unroll
  for (T& element : neutral.elements) element = static_cast<T>(A{Op::template identity<A>});

  const std::size_t start = static_cast<std::size_t>(share) * span;
  const unsigned count = input.vector_count - start < span ? input.vector_count - start : span;
  const Vector<T>* next = input.vectors + start + threadIdx.x;

  Total<T, Op> total = Op::template identity<A>;
#pragma unroll 1
  for (int left = count - threadIdx.x; left > 0; left -= Items * Threads, next += Items * Threads) {
    Vector<T> loaded[Items];  // all in flight before the first is used
#pragma unroll
    for (unsigned item = 0; item < Items; ++item) {
      const int offset = item * Threads;
      loaded[item] = offset < left ? load_once(next + offset) : neutral;
    }
    A folded[Items];
#pragma unroll
    for (unsigned item = 0; item < Items; ++item) folded[item] = fold_vector<Op>(loaded[item]);
    total = Op{}(total, Total<T, Op>{fold_tree<Op, Items>(folded)});
  }

  if (share == 0 && threadIdx.x < input.loose) {
    const T* const in = reinterpret_cast<const T*>(input.vectors) - input.head;
    const std::size_t skipped =
        threadIdx.x < input.head ? 0 : input.vector_count * Vector<T>::length;
    total = Op{}(total, Total<T, Op>{static_cast<A>(in[skipped + threadIdx.x])});
  }
  return total;
}

}  // namespace kstudy::ops::detail::reduction
