// Atomic read-modify-write operations, for every arithmetic type.
#pragma once

#include <hip/detail/entry_points.h>

#include <type_traits>

namespace kstudy::emulator {

// Integers wrap; signed overflow would be undefined on the host.
template <class T>
KSTUDY_EMULATOR_INLINE T wrapping_sum(T a, T b, bool subtract) {
  if constexpr (std::is_integral_v<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    return static_cast<T>(subtract ? Unsigned(a) - Unsigned(b) : Unsigned(a) + Unsigned(b));
  } else {
    return subtract ? a - b : a + b;
  }
}

}  // namespace kstudy::emulator

#define KSTUDY_EMULATOR_ATOMIC(name, reads, new_value)                       \
  template <class T>                                                         \
  KSTUDY_EMULATOR_INLINE T name(T* address, std::type_identity_t<T> value) { \
    T old;                                                                   \
    kstudy::emulator::begin_atomic(address, &old, sizeof(T), reads);         \
    const T next = new_value;                                                \
    kstudy::emulator::end_atomic(address, &next, sizeof(T));                 \
    return old;                                                              \
  }

KSTUDY_EMULATOR_ATOMIC(atomicAdd, true, kstudy::emulator::wrapping_sum(old, value, false))
KSTUDY_EMULATOR_ATOMIC(atomicSub, true, kstudy::emulator::wrapping_sum(old, value, true))
KSTUDY_EMULATOR_ATOMIC(atomicExch, false, value)
KSTUDY_EMULATOR_ATOMIC(atomicMin, true, value < old ? value : old)
KSTUDY_EMULATOR_ATOMIC(atomicMax, true, value > old ? value : old)
KSTUDY_EMULATOR_ATOMIC(atomicInc, true, old >= value ? 0 : old + 1)
KSTUDY_EMULATOR_ATOMIC(atomicDec, true, old == 0 || old > value ? value : old - 1)
KSTUDY_EMULATOR_ATOMIC(atomicAnd, true, (old & value))
KSTUDY_EMULATOR_ATOMIC(atomicOr, true, (old | value))
KSTUDY_EMULATOR_ATOMIC(atomicXor, true, (old ^ value))
#undef KSTUDY_EMULATOR_ATOMIC

template <class T>
KSTUDY_EMULATOR_INLINE T atomicCAS(T* address, std::type_identity_t<T> expected,
                                   std::type_identity_t<T> value) {
  T old;
  kstudy::emulator::begin_atomic(address, &old, sizeof(T), true, true);
  const T next = __builtin_memcmp(&old, &expected, sizeof(T)) == 0 ? value : old;
  kstudy::emulator::end_atomic(address, &next, sizeof(T));
  return old;
}

#define atomicAdd_system atomicAdd
#define atomicSub_system atomicSub
#define atomicExch_system atomicExch
#define atomicMin_system atomicMin
#define atomicMax_system atomicMax
#define atomicAnd_system atomicAnd
#define atomicOr_system atomicOr
#define atomicXor_system atomicXor
#define atomicCAS_system atomicCAS
#define unsafeAtomicAdd atomicAdd
