// The atomics that HIP has and CUDA lacks. They are templates so that a kernel's own overload,
// common in code that began as CUDA, wins without a clash.
#pragma once

#include <concepts>
#include <type_traits>

namespace kstudy::detail {

template <class T>
using AtomicWord = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

template <class To, class From>
__device__ __forceinline__ To same_bits(From from) {
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

// Stores `value` for as long as `replaces(old)` holds, and returns the old value.
template <class T, class Replaces>
__device__ __forceinline__ T atomic_replace_if(T* address, T value, Replaces replaces) {
  using Word = AtomicWord<T>;
  Word* word = reinterpret_cast<Word*>(address);
  Word old = *static_cast<volatile Word*>(word);
  while (replaces(same_bits<T>(old))) {
    const Word seen = atomicCAS(word, old, same_bits<Word>(value));
    if (seen == old) break;
    old = seen;
  }
  return same_bits<T>(old);
}

template <class T, class... Listed>
concept one_of = (std::same_as<T, Listed> || ...);

}  // namespace kstudy::detail

template <kstudy::detail::one_of<float, double> T>
__device__ __forceinline__ T atomicMin(T* address, std::type_identity_t<T> value) {
  return kstudy::detail::atomic_replace_if(address, value, [=](T old) { return value < old; });
}

template <kstudy::detail::one_of<float, double> T>
__device__ __forceinline__ T atomicMax(T* address, std::type_identity_t<T> value) {
  return kstudy::detail::atomic_replace_if(address, value, [=](T old) { return value > old; });
}

template <kstudy::detail::one_of<float, double, unsigned long> T>
__device__ __forceinline__ T atomicCAS(T* address, std::type_identity_t<T> expected,
                                       std::type_identity_t<T> value) {
  using kstudy::detail::same_bits;
  using Word = kstudy::detail::AtomicWord<T>;
  return same_bits<T>(atomicCAS(reinterpret_cast<Word*>(address), same_bits<Word>(expected),
                                same_bits<Word>(value)));
}

template <kstudy::detail::one_of<double, unsigned long> T>
__device__ __forceinline__ T atomicExch(T* address, std::type_identity_t<T> value) {
  using kstudy::detail::same_bits;
  using Word = kstudy::detail::AtomicWord<T>;
  return same_bits<T>(atomicExch(reinterpret_cast<Word*>(address), same_bits<Word>(value)));
}

// std::size_t and std::uint64_t are unsigned long, which CUDA's atomics do not take.
#define KSTUDY_DETAIL_UNSIGNED_LONG(atomic)                                        \
  template <std::same_as<unsigned long> T>                                         \
  __device__ __forceinline__ T atomic(T* address, std::type_identity_t<T> value) { \
    return atomic(reinterpret_cast<unsigned long long*>(address),                  \
                  static_cast<unsigned long long>(value));                         \
  }
KSTUDY_DETAIL_UNSIGNED_LONG(atomicAdd)
KSTUDY_DETAIL_UNSIGNED_LONG(atomicMin)
KSTUDY_DETAIL_UNSIGNED_LONG(atomicMax)
KSTUDY_DETAIL_UNSIGNED_LONG(atomicAnd)
KSTUDY_DETAIL_UNSIGNED_LONG(atomicOr)
KSTUDY_DETAIL_UNSIGNED_LONG(atomicXor)
#undef KSTUDY_DETAIL_UNSIGNED_LONG

template <kstudy::detail::one_of<float, double, unsigned long, unsigned long long> T>
__device__ __forceinline__ T atomicSub(T* address, std::type_identity_t<T> value) {
  return atomicAdd(address, -value);
}
