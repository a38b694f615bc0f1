// __ldg for the types that CUDA has no overload for, such as kstudy::Complex.
#pragma once

#include <cstddef>
#include <type_traits>

namespace kstudy::detail {
template <std::size_t Alignment>
using WidestWord = std::conditional_t<
    Alignment >= 16, uint4,
    std::conditional_t<Alignment == 8, uint2,
                       std::conditional_t<Alignment == 4, unsigned, unsigned char>>>;
}  // namespace kstudy::detail

template <class T>
__device__ __forceinline__ T __ldg(const T* address) {
  using Word = kstudy::detail::WidestWord<alignof(T)>;
  Word words[sizeof(T) / sizeof(Word)];
#pragma unroll
  for (std::size_t i = 0; i < sizeof(T) / sizeof(Word); ++i) {
    words[i] = __ldg(reinterpret_cast<const Word*>(address) + i);
  }
  T value;
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}
