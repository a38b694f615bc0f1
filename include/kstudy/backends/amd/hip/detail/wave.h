// CUDA's calls across a wave, and shuffles of structs. Newer releases of HIP have `_sync` forms
// that refuse a 32-bit mask; the macros replace those.
#pragma once

// It may declare the `_sync` names too, so it must come before the macros below.
#include <hip/hip_fp16.h>
#include <kstudy/backends/traits.h>
#include <kstudy/backends/wave_words.h>

// Shuffles of __half and other structs.
template <class T, kstudy::detail::Where<std::is_class_v<T>> = 0>
__device__ __forceinline__ T __shfl(T value, int lane, int width = warpSize) {
  return kstudy::detail::move_words(value, [=](int word) { return __shfl(word, lane, width); });
}

template <class T, kstudy::detail::Where<std::is_class_v<T>> = 0>
__device__ __forceinline__ T __shfl_up(T value, unsigned distance, int width = warpSize) {
  return kstudy::detail::move_words(value,
                                    [=](int word) { return __shfl_up(word, distance, width); });
}

template <class T, kstudy::detail::Where<std::is_class_v<T>> = 0>
__device__ __forceinline__ T __shfl_down(T value, unsigned distance, int width = warpSize) {
  return kstudy::detail::move_words(value,
                                    [=](int word) { return __shfl_down(word, distance, width); });
}

template <class T, kstudy::detail::Where<std::is_class_v<T>> = 0>
__device__ __forceinline__ T __shfl_xor(T value, int lane_bits, int width = warpSize) {
  return kstudy::detail::move_words(value,
                                    [=](int word) { return __shfl_xor(word, lane_bits, width); });
}

// A wave runs in lockstep, so a shuffle has no lanes to wait for and no use for its mask. The
// template parameters are ROCm's, whose own headers name them.
template <class Mask, class T>
__device__ __forceinline__ T kstudy_shfl_sync(Mask, T value, int lane, int width = warpSize) {
  return __shfl(value, lane & (width - 1), width);  // HIP 5.2 does not wrap the lane
}

template <class Mask, class T>
__device__ __forceinline__ T kstudy_shfl_up_sync(Mask, T value, unsigned distance,
                                                 int width = warpSize) {
  return __shfl_up(value, distance, width);
}

template <class Mask, class T>
__device__ __forceinline__ T kstudy_shfl_down_sync(Mask, T value, unsigned distance,
                                                   int width = warpSize) {
  return __shfl_down(value, distance, width);
}

template <class Mask, class T>
__device__ __forceinline__ T kstudy_shfl_xor_sync(Mask, T value, int lane_bits,
                                                  int width = warpSize) {
  return __shfl_xor(value, lane_bits, width);
}

// Code written for 32 lanes says 0xffffffff when it means the whole wave.
template <class Mask>
__device__ __forceinline__ unsigned long long kstudy_ballot_sync(Mask mask, int predicate) {
  const unsigned long long lanes = mask;
  return __ballot(predicate) & (lanes == 0xffffffff ? ~0ULL : lanes);
}

template <class Mask>
__device__ __forceinline__ int kstudy_any_sync(Mask mask, int predicate) {
  return kstudy_ballot_sync(mask, predicate) != 0;
}

template <class Mask>
__device__ __forceinline__ int kstudy_all_sync(Mask mask, int predicate) {
  return kstudy_ballot_sync(mask, !predicate) == 0;
}

// A ballot for each bit of the value leaves the lanes that agree in all.
template <class Mask, class T>
__device__ __forceinline__ unsigned long long kstudy_match_any_sync(Mask mask, T value) {
  const auto bits = __builtin_bit_cast(kstudy::detail::Bits<T>, value);
  unsigned long long lanes = kstudy_ballot_sync(mask, true);
  for (unsigned bit = 0; bit < 8 * sizeof(T); ++bit) {
    const unsigned long long ones = __ballot(bits >> bit & 1);
    lanes &= bits >> bit & 1 ? ones : ~ones;
  }
  return lanes;
}

template <class Mask, class T>
__device__ __forceinline__ unsigned long long kstudy_match_all_sync(Mask mask, T value, int* same) {
  const unsigned long long lanes = kstudy_ballot_sync(mask, true);
  *same = kstudy_match_any_sync(mask, value) == lanes;
  return *same ? lanes : 0;
}

__device__ __forceinline__ unsigned long long kstudy_activemask() { return __ballot(1); }

// The lanes are together already; this keeps memory accesses from moving across the call.
template <class Mask = int>
__device__ __forceinline__ void kstudy_syncwarp(Mask = {}) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

#define __shfl_sync kstudy_shfl_sync
#define __shfl_up_sync kstudy_shfl_up_sync
#define __shfl_down_sync kstudy_shfl_down_sync
#define __shfl_xor_sync kstudy_shfl_xor_sync
#define __ballot_sync kstudy_ballot_sync
#define __any_sync kstudy_any_sync
#define __all_sync kstudy_all_sync
#define __match_any_sync kstudy_match_any_sync
#define __match_all_sync kstudy_match_all_sync
#define __activemask kstudy_activemask
#define __syncwarp kstudy_syncwarp
