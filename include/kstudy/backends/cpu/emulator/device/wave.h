// Barriers, shuffles, votes and the other calls that threads make together.
#pragma once

#include <emulator/device/coordinates.h>
#include <kstudy/backends/traits.h>

namespace kstudy::emulator {

// A bit for each lane. Calls take 64 bits at either wave size, and return this.
using LaneMask = std::conditional_t<warpSize == 64, unsigned long long, unsigned>;

// A value of more than 8 bytes crosses in pieces.
template <ShuffleMode Mode, bool Masked, int Offset = 0, class T>
__device__ void shuffle(T& value, int operand, int width, LaneMask mask) {
  constexpr int bytes = sizeof(T) - Offset < 8 ? sizeof(T) - Offset : 8;
  detail::Bits<char[bytes]> word = 0;
  __builtin_memcpy(&word, reinterpret_cast<char*>(&value) + Offset, bytes);
#ifdef __CUDA_ARCH__
  operand &= 31;  // the instruction reads no more of it
#endif
  word = __kstudy_shuffle(Mode, word, bytes, operand, width, mask, Masked);
  __builtin_memcpy(reinterpret_cast<char*>(&value) + Offset, &word, bytes);
  if constexpr (Offset + bytes < sizeof(T)) {
    shuffle<Mode, Masked, Offset + bytes>(value, operand, width, mask);
  }
}

}  // namespace kstudy::emulator

// Renamed, because clang has a built-in of this name for NVIDIA alone.
#define __syncthreads __kstudy_syncthreads
KSTUDY_INTRINSIC void __syncthreads() { __kstudy_barrier(0); }
KSTUDY_INTRINSIC int __syncthreads_count(int predicate) { return __kstudy_barrier(predicate); }
KSTUDY_INTRINSIC int __syncthreads_or(int predicate) { return __kstudy_barrier(predicate) != 0; }
KSTUDY_INTRINSIC int __syncthreads_and(int predicate) { return __kstudy_barrier(!predicate) == 0; }

KSTUDY_INTRINSIC void __syncwarp(unsigned long long mask = ~0ULL) {
  __kstudy_sync_wave(kstudy::emulator::LaneMask(mask));
}

#define KSTUDY_SHUFFLE(name, mode, Operand)                                                      \
  template <class T>                                                                             \
  __device__ T name(T value, Operand operand, int width = warpSize) {                            \
    kstudy::emulator::shuffle<kstudy::emulator::ShuffleMode::mode, false>(value, operand, width, \
                                                                          -1);                   \
    return value;                                                                                \
  }                                                                                              \
  template <class Mask, class T>                                                                 \
  __device__ T name##_sync(Mask mask, T value, Operand operand, int width = warpSize) {          \
    kstudy::emulator::shuffle<kstudy::emulator::ShuffleMode::mode, true>(value, operand, width,  \
                                                                         mask);                  \
    return value;                                                                                \
  }
KSTUDY_SHUFFLE(__shfl, index, int)
KSTUDY_SHUFFLE(__shfl_up, up, unsigned)
KSTUDY_SHUFFLE(__shfl_down, down, unsigned)
KSTUDY_SHUFFLE(__shfl_xor, butterfly, int)
#undef KSTUDY_SHUFFLE

KSTUDY_INTRINSIC kstudy::emulator::LaneMask __activemask() {
  return __kstudy_special(kstudy::emulator::Special::active_lanes);
}

KSTUDY_INTRINSIC unsigned long long __ballot(int predicate) {
  return __kstudy_ballot(predicate, kstudy::emulator::LaneMask(-1), false);
}
KSTUDY_INTRINSIC unsigned long long __ballot64(int predicate) { return __ballot(predicate); }
KSTUDY_INTRINSIC int __any(int predicate) { return __ballot(predicate) != 0; }
KSTUDY_INTRINSIC int __all(int predicate) { return __ballot(!predicate) == 0; }

KSTUDY_INTRINSIC kstudy::emulator::LaneMask __ballot_sync(unsigned long long mask, int predicate) {
  return __kstudy_ballot(predicate, kstudy::emulator::LaneMask(mask), true);
}
KSTUDY_INTRINSIC int __any_sync(unsigned long long mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
KSTUDY_INTRINSIC int __all_sync(unsigned long long mask, int predicate) {
  return __ballot_sync(mask, !predicate) == 0;
}
KSTUDY_INTRINSIC int __uni_sync(unsigned long long mask, int predicate) {
  return __all_sync(mask, predicate) | !__any_sync(mask, predicate);
}

template <class T>
__device__ kstudy::emulator::LaneMask __match_any_sync(unsigned long long mask, T value) {
  return __kstudy_match(__builtin_bit_cast(kstudy::detail::Bits<T>, value),
                        kstudy::emulator::LaneMask(mask));
}
template <class T>
__device__ kstudy::emulator::LaneMask __match_all_sync(unsigned long long mask, T value,
                                                       int* same) {
  const kstudy::emulator::LaneMask lanes = __ballot_sync(mask, true);
  const bool all = __match_any_sync(mask, value) == lanes;
  *same = all;
  return lanes * all;
}
template <class T>
__device__ unsigned long long __match_any(T value) {
  return __match_any_sync(__activemask(), value);
}
template <class T>
__device__ unsigned long long __match_all(T value, int* same) {
  return __match_all_sync(__activemask(), value, same);
}

#define KSTUDY_REDUCE(name, T, operation)                                       \
  KSTUDY_INTRINSIC T __reduce_##name##_sync(unsigned long long mask, T value) { \
    return __kstudy_reduce(kstudy::emulator::Atomic::operation, value,          \
                           kstudy::emulator::LaneMask(mask));                   \
  }
KSTUDY_REDUCE(add, int, add)
KSTUDY_REDUCE(min, int, signed_min)
KSTUDY_REDUCE(max, int, signed_max)
KSTUDY_REDUCE(add, unsigned, add)
KSTUDY_REDUCE(min, unsigned, unsigned_min)
KSTUDY_REDUCE(max, unsigned, unsigned_max)
KSTUDY_REDUCE(and, unsigned, bit_and)
KSTUDY_REDUCE(or, unsigned, bit_or)
KSTUDY_REDUCE(xor, unsigned, bit_xor)
#undef KSTUDY_REDUCE

// HIP's masks of the lanes below, at and above the caller.
KSTUDY_INTRINSIC unsigned long long __lanemask_eq() { return 1ULL << __lane_id(); }
KSTUDY_INTRINSIC unsigned long long __lanemask_lt() { return __lanemask_eq() - 1; }
KSTUDY_INTRINSIC unsigned long long __lanemask_gt() {
  return kstudy::emulator::LaneMask(~1ULL << __lane_id());
}

// HIP's names for AMD's built-ins.
#ifdef __HIP__
KSTUDY_INTRINSIC int __hip_ds_bpermute(int byte_index, int value) {
  return __builtin_amdgcn_ds_bpermute(byte_index, value);
}
KSTUDY_INTRINSIC int __hip_ds_permute(int byte_index, int value) {
  return __builtin_amdgcn_ds_permute(byte_index, value);
}
KSTUDY_INTRINSIC unsigned __mbcnt_lo(unsigned mask, unsigned sum) {
  return __builtin_amdgcn_mbcnt_lo(mask, sum);
}
KSTUDY_INTRINSIC unsigned __mbcnt_hi(unsigned mask, unsigned sum) {
  return __builtin_amdgcn_mbcnt_hi(mask, sum);
}
KSTUDY_INTRINSIC float __hip_ds_bpermutef(int byte_index, float value) {
  return __builtin_bit_cast(float, __hip_ds_bpermute(byte_index, __builtin_bit_cast(int, value)));
}
KSTUDY_INTRINSIC float __hip_ds_permutef(int byte_index, float value) {
  return __builtin_bit_cast(float, __hip_ds_permute(byte_index, __builtin_bit_cast(int, value)));
}
#define __hip_ds_swizzle __builtin_amdgcn_ds_swizzle
#define __hip_ds_swizzlef(value, pattern) \
  __int_as_float(__hip_ds_swizzle(__float_as_int(value), pattern))
#define __hip_move_dpp __builtin_amdgcn_mov_dpp
#endif
