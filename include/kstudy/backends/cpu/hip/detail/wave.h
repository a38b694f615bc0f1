// Barriers, fences, shuffles and votes.
#pragma once

#include <hip/detail/entry_points.h>

extern "C" const int warpSize;

KSTUDY_EMULATOR_INLINE void __syncthreads() { kstudy::emulator::barrier(false); }
KSTUDY_EMULATOR_INLINE int __syncthreads_count(int predicate) {
  return kstudy::emulator::barrier(predicate != 0);
}
KSTUDY_EMULATOR_INLINE int __syncthreads_or(int predicate) {
  return kstudy::emulator::barrier(predicate != 0) != 0;
}
KSTUDY_EMULATOR_INLINE int __syncthreads_and(int predicate) {
  return kstudy::emulator::barrier(predicate == 0) == 0;
}

KSTUDY_EMULATOR_INLINE void __threadfence_block() { kstudy::emulator::fence(false); }
KSTUDY_EMULATOR_INLINE void __threadfence() { kstudy::emulator::fence(true); }
KSTUDY_EMULATOR_INLINE void __threadfence_system() { kstudy::emulator::fence(true); }

KSTUDY_EMULATOR_INLINE void __syncwarp(unsigned long long mask = ~0ULL) {
  kstudy::emulator::sync_wave(mask);
}
KSTUDY_EMULATOR_INLINE unsigned __lane_id() { return kstudy::emulator::lane_number(); }

#define KSTUDY_EMULATOR_SHUFFLE(name, kind, Operand)                                            \
  template <class T>                                                                            \
  KSTUDY_EMULATOR_INLINE T name##_sync(unsigned long long mask, T value, Operand operand,       \
                                       int width = warpSize) {                                  \
    T result = value;                                                                           \
    kstudy::emulator::shuffle_bytes(&value, &result, sizeof(T),                                 \
                                    kstudy::emulator::ShuffleKind::kind, operand, width, mask); \
    return result;                                                                              \
  }                                                                                             \
  template <class T>                                                                            \
  KSTUDY_EMULATOR_INLINE T name(T value, Operand operand, int width = warpSize) {               \
    return name##_sync(~0ULL, value, operand, width);                                           \
  }

KSTUDY_EMULATOR_SHUFFLE(__shfl, index, int)
KSTUDY_EMULATOR_SHUFFLE(__shfl_up, up, unsigned)
KSTUDY_EMULATOR_SHUFFLE(__shfl_down, down, unsigned)
KSTUDY_EMULATOR_SHUFFLE(__shfl_xor, butterfly, int)
#undef KSTUDY_EMULATOR_SHUFFLE

KSTUDY_EMULATOR_INLINE unsigned long long __ballot_sync(unsigned long long mask, int predicate) {
  return kstudy::emulator::vote(mask, predicate != 0);
}
KSTUDY_EMULATOR_INLINE int __any_sync(unsigned long long mask, int predicate) {
  return kstudy::emulator::vote(mask, predicate != 0) != 0;
}
KSTUDY_EMULATOR_INLINE int __all_sync(unsigned long long mask, int predicate) {
  return kstudy::emulator::vote(mask, predicate == 0) == 0;
}
KSTUDY_EMULATOR_INLINE unsigned long long __ballot(int predicate) {
  return __ballot_sync(~0ULL, predicate);
}
KSTUDY_EMULATOR_INLINE int __any(int predicate) { return __any_sync(~0ULL, predicate); }
KSTUDY_EMULATOR_INLINE int __all(int predicate) { return __all_sync(~0ULL, predicate); }
KSTUDY_EMULATOR_INLINE unsigned long long __activemask() { return __ballot(1); }
