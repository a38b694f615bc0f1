// A thread's share of an array, read 16 bytes at a time.
//
//   in:  | head | vector | vector | ... | vector | tail |
//               ^ the first multiple of 16 bytes
#pragma once

#include <kstudy/reduction.hpp>

namespace rungs {

template <class T>
struct alignas(16) Vector {
  static constexpr unsigned width = 16 / sizeof(T);
  kstudy::Movable<T> cells[width];
};

// A is the type to compute in. The threads of the whole grid take the vectors in turn.
template <class A, class Op, class T>
__device__ __forceinline__ A reduce_share(const T* in, std::size_t count) {
  constexpr unsigned width = Vector<T>::width;
  const std::size_t to_boundary = -reinterpret_cast<std::uintptr_t>(in) % 16 / sizeof(T);
  const std::size_t head = to_boundary < count ? to_boundary : count;
  const std::size_t vector_count = (count - head) / width;
  const std::size_t tail = head + vector_count * width;
  const auto* const vectors = reinterpret_cast<const Vector<T>*>(in + head);
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;

  A value = Op::template identity<A>;
  for (std::size_t i = thread; i < vector_count; i += gridDim.x * blockDim.x) {
    const Vector<T> vector = vectors[i];
    for (const auto& cell : vector.cells) value = Op{}(value, A(reinterpret_cast<const T&>(cell)));
  }
  if (thread < head) value = Op{}(value, A(in[thread]));
  if (tail + thread < count) value = Op{}(value, A(in[tail + thread]));
  return value;
}

}  // namespace rungs
