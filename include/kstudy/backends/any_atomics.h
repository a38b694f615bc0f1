// The atomics that a GPU's toolchain lacks, so that each takes every type of up to 8 bytes. They
// are templates: the toolchain's own overload wins where there is one, and so does a program's.
#pragma once

#include <kstudy/backends/traits.h>

#include <cstdint>

namespace kstudy::detail {

template <class To, class From>
__device__ __forceinline__ To same_bits(From from) {
  To to;
  __builtin_memcpy(static_cast<void*>(&to), static_cast<void*>(&from), sizeof to);
  return to;
}

// Every toolchain has compare-and-swap, exchange, addition and the bit operations for these.
template <class T>
using AtomicWord = std::conditional_t<sizeof(T) <= 4, unsigned, unsigned long long>;

template <class T>
using OrderedWord =
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<AtomicWord<T>>, AtomicWord<T>>;

template <class T>
inline constexpr bool is_word_integer = std::is_integral_v<T> && sizeof(T) >= 4;

// Replaces the value by `next(value)`, with `swap` on the word that holds it. Returns the old
// value.
template <class T, class Swap, class Next>
__device__ __forceinline__ T atomic_update(T* address, Swap swap, Next next) {
  using Word = AtomicWord<T>;
  const unsigned offset = sizeof(T) < 4 ? reinterpret_cast<std::uintptr_t>(address) % 4 : 0;
  Word* word = reinterpret_cast<Word*>(reinterpret_cast<char*>(address) - offset);
  for (Word seen = *static_cast<volatile Word*>(word);;) {
    const Word old = seen;
    const auto bits = static_cast<Bits<T>>(old >> 8 * offset);
    const Word change = bits ^ same_bits<Bits<T>>(static_cast<T>(next(same_bits<T>(bits))));
    if (change != 0) seen = swap(word, old, old ^ change << 8 * offset);
    if (seen == old) return same_bits<T>(bits);
  }
}

}  // namespace kstudy::detail

// Defines `name`: as the same call on a Word where `fits` holds, and otherwise by a loop that
// stores `next`, an expression in `old` and `value`.
#define KSTUDY_DETAIL_ATOMIC(name, scope, Word, fits, next)                                  \
  template <class Pointee, class T = std::remove_cv_t<Pointee>,                              \
            kstudy::detail::Where<sizeof(T) <= 8> = 0>                                       \
  __device__ __forceinline__ T name##scope(Pointee* address,                                 \
                                           kstudy::detail::Plain<Pointee> value) {           \
    using namespace kstudy::detail;                                                          \
    if constexpr (!std::is_same_v<Pointee, Word> && (fits)) {                                \
      return same_bits<T>(name##scope((Word*)address, same_bits<Word>(value)));              \
    } else {                                                                                 \
      const auto swap = [](auto... arguments) { return atomicCAS##scope(arguments...); };    \
      return atomic_update((T*)address, swap, [=]([[maybe_unused]] T old) { return next; }); \
    }                                                                                        \
  }
#define KSTUDY_DETAIL_WRAPPING(name, scope, next) \
  KSTUDY_DETAIL_ATOMIC(name, scope, AtomicWord<T>, is_word_integer<T>, next)
#define KSTUDY_DETAIL_ORDERED(name, scope, next) \
  KSTUDY_DETAIL_ATOMIC(name, scope, OrderedWord<T>, is_word_integer<T>, next)

#define KSTUDY_DETAIL_ATOMICS(scope)                                                             \
  template <class Pointee, class T = std::remove_cv_t<Pointee>,                                  \
            kstudy::detail::Where<sizeof(T) <= 8> = 0>                                           \
  __device__ __forceinline__ T atomicCAS##scope(Pointee* address,                                \
                                                kstudy::detail::Plain<Pointee> expected,         \
                                                kstudy::detail::Plain<Pointee> value) {          \
    using namespace kstudy::detail;                                                              \
    const auto swap = [](auto... arguments) { return atomicCAS##scope(arguments...); };          \
    const auto wanted = same_bits<Bits<T>>(expected);                                            \
    if constexpr (sizeof(T) >= 4) {                                                              \
      return same_bits<T>(swap((Bits<T>*)address, wanted, same_bits<Bits<T>>(value)));           \
    } else {                                                                                     \
      return atomic_update((T*)address, swap, [=](T old) {                                       \
        return same_bits<Bits<T>>(old) == wanted ? value : old;                                  \
      });                                                                                        \
    }                                                                                            \
  }                                                                                              \
  KSTUDY_DETAIL_ATOMIC(atomicExch, scope, AtomicWord<T>, sizeof(T) >= 4, value)                  \
  KSTUDY_DETAIL_WRAPPING(atomicAdd, scope, old + value)                                          \
  KSTUDY_DETAIL_WRAPPING(atomicAnd, scope, (old & value))                                        \
  KSTUDY_DETAIL_WRAPPING(atomicOr, scope, old | value)                                           \
  KSTUDY_DETAIL_WRAPPING(atomicXor, scope, old ^ value)                                          \
  KSTUDY_DETAIL_ORDERED(atomicMin, scope, value < old ? value : old)                             \
  KSTUDY_DETAIL_ORDERED(atomicMax, scope, value > old ? value : old)                             \
  KSTUDY_DETAIL_ATOMIC(atomicInc, scope, T, false, old >= value ? 0 : old + 1)                   \
  KSTUDY_DETAIL_ATOMIC(atomicDec, scope, T, false, old == 0 || old > value ? value : old - 1)    \
  template <class T>                                                                             \
  __device__ __forceinline__ auto atomicSub##scope(T* address, kstudy::detail::Plain<T> value) { \
    return atomicAdd##scope(address, -value);                                                    \
  }

KSTUDY_DETAIL_ATOMICS()
KSTUDY_DETAIL_ATOMICS(_system)
#ifndef __HIP__
KSTUDY_DETAIL_ATOMICS(_block)
#endif
#undef KSTUDY_DETAIL_ATOMICS
#undef KSTUDY_DETAIL_ORDERED
#undef KSTUDY_DETAIL_WRAPPING
#undef KSTUDY_DETAIL_ATOMIC

// Each component is atomic by itself.
template <class Vector, kstudy::detail::Where<(sizeof(Vector) > 8)> = 0>
__device__ __forceinline__ Vector atomicAdd(Vector* address, kstudy::detail::Plain<Vector> value) {
  for (unsigned i = 0; i < sizeof value / sizeof value.x; ++i) {
    (&value.x)[i] = atomicAdd(&address->x + i, (&value.x)[i]);
  }
  return value;
}

template <class T>
__device__ __forceinline__ auto unsafeAtomicAdd(T* address, kstudy::detail::Plain<T> value) {
  return atomicAdd(address, value);
}
