// Fences, and atomic operations at each scope on every type of up to 8 bytes.
#pragma once

#include <emulator/primitives.h>
#include <kstudy/backends/vector_operators.h>

namespace kstudy::emulator {

// The machine's addition for a T, if it has one. The headers of the 16-bit types add theirs.
template <class T>
inline constexpr Atomic atomic_add = std::is_integral_v<T>         ? Atomic::add
                                     : std::is_floating_point_v<T> ? Atomic::float_add
                                                                   : Atomic::compare_and_swap;

template <Atomic Operation, Scope Where, class T>
__device__ T atomic(const volatile T* address, T value, T expected = T()) {
  using Bits = detail::Bits<T>;
  static_assert(sizeof(T) == sizeof(Bits), "an atomic takes 1, 2, 4 or 8 bytes");
  const Bits old = __kstudy_atomic(Operation, address, sizeof(T), __builtin_bit_cast(Bits, value),
                                   __builtin_bit_cast(Bits, expected), Where, MemoryOrder::relaxed);
  return __builtin_bit_cast(T, old);
}

// For what the machine has no operation: stores `next(old)`, and returns the old value.
template <Scope Where, class T, class Next>
__device__ T update(const volatile T* address, Next next) {
  using Bits = detail::Bits<T>;
  for (T old = atomic<Atomic::load, Where>(address, T());;) {
    const T seen = atomic<Atomic::compare_and_swap, Where>(address, T(next(old)), old);
    if (__builtin_bit_cast(Bits, seen) == __builtin_bit_cast(Bits, old)) return old;
    old = seen;
  }
}

template <Scope Where, class T>
__device__ T add(const volatile T* address, T value) {
  if constexpr (detail::components<T> > 0) {  // each component is atomic by itself
    value.x = add<Where>(&address->x, value.x);
    if constexpr (detail::components<T> > 1) value.y = add<Where>(&address->y, value.y);
    if constexpr (detail::components<T> > 2) value.z = add<Where>(&address->z, value.z);
    if constexpr (detail::components<T> > 3) value.w = add<Where>(&address->w, value.w);
    return value;
  } else if constexpr (atomic_add<T> == Atomic::compare_and_swap) {
    return update<Where>(address, [=](T old) { return old + value; });
  } else {
    return atomic<atomic_add<T>, Where>(address, value);
  }
}

template <class T>
__device__ T negated(T value) {
  if constexpr (std::is_integral_v<T>) return T(0ULL - value);  // the lowest int wraps
  return -value;
}

template <bool Least, Scope Where, class T>
__device__ T extreme(const volatile T* address, T value) {
  if constexpr (std::is_unsigned_v<T>) {
    return atomic<Least ? Atomic::unsigned_min : Atomic::unsigned_max, Where>(address, value);
  } else if constexpr (std::is_integral_v<T>) {
    return atomic<Least ? Atomic::signed_min : Atomic::signed_max, Where>(address, value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return atomic<Least ? Atomic::float_min : Atomic::float_max, Where>(address, value);
  } else {
    return update<Where>(address,
                         [=](T old) { return (Least ? value < old : value > old) ? value : old; });
  }
}

}  // namespace kstudy::emulator

// Templates, so that a program's own overload wins without a clash.
#define KSTUDY_ATOMIC(name, ...)                                                         \
  template <class T>                                                                     \
  __device__ kstudy::detail::Plain<T> name(T* address, kstudy::detail::Plain<T> value) { \
    using namespace kstudy::emulator;                                                    \
    return __VA_ARGS__;                                                                  \
  }
#define KSTUDY_ATOMICS(suffix, scope)                                                            \
  KSTUDY_ATOMIC(atomicAdd##suffix, kstudy::emulator::add<Scope::scope>(address, value))          \
  KSTUDY_ATOMIC(atomicSub##suffix, kstudy::emulator::add<Scope::scope>(address, negated(value))) \
  KSTUDY_ATOMIC(atomicMin##suffix, extreme<true, Scope::scope>(address, value))                  \
  KSTUDY_ATOMIC(atomicMax##suffix, extreme<false, Scope::scope>(address, value))                 \
  KSTUDY_ATOMIC(atomicExch##suffix, atomic<Atomic::exchange, Scope::scope>(address, value))      \
  KSTUDY_ATOMIC(atomicInc##suffix, atomic<Atomic::increment, Scope::scope>(address, value))      \
  KSTUDY_ATOMIC(atomicDec##suffix, atomic<Atomic::decrement, Scope::scope>(address, value))      \
  KSTUDY_ATOMIC(atomicAnd##suffix, atomic<Atomic::bit_and, Scope::scope>(address, value))        \
  KSTUDY_ATOMIC(atomicOr##suffix, atomic<Atomic::bit_or, Scope::scope>(address, value))          \
  KSTUDY_ATOMIC(atomicXor##suffix, atomic<Atomic::bit_xor, Scope::scope>(address, value))        \
  template <class T>                                                                             \
  __device__ kstudy::detail::Plain<T> atomicCAS##suffix(                                         \
      T* address, kstudy::detail::Plain<T> expected, kstudy::detail::Plain<T> value) {           \
    using namespace kstudy::emulator;                                                            \
    return atomic<Atomic::compare_and_swap, Scope::scope>(address, value, expected);             \
  }                                                                                              \
  __device__ inline void __threadfence##suffix() { __kstudy_fence(kstudy::emulator::Scope::scope); }

KSTUDY_ATOMICS(, device)
KSTUDY_ATOMICS(_block, block)
KSTUDY_ATOMICS(_system, device)
KSTUDY_ATOMIC(unsafeAtomicAdd, atomicAdd(address, value))
KSTUDY_ATOMIC(safeAtomicAdd, atomicAdd(address, value))
KSTUDY_ATOMIC(atomicAddNoRet, atomicAdd(address, value))
#undef KSTUDY_ATOMICS
#undef KSTUDY_ATOMIC
