// HIP's shuffles and votes, which take no mask, and shuffles of structs.
#pragma once

// It declares the maskless names for old targets, so it must come before the macros below.
#include <cuda_fp16.h>
#include <kstudy/backends/traits.h>
#include <kstudy/backends/wave_words.h>

namespace kstudy::detail {
// CUDA's own overloads take numbers and 32-bit masks; HIP's masks have 64 bits.
template <class Mask, class T>
using BeyondCuda = Where<std::is_class_v<T> || sizeof(Mask) == 8>;
}  // namespace kstudy::detail

template <class Mask, class T, kstudy::detail::BeyondCuda<Mask, T> = 0>
__device__ __forceinline__ T __shfl_sync(Mask mask, T value, int lane, int width = warpSize) {
  return kstudy::detail::move_words(
      value, [=](int word) { return __shfl_sync(static_cast<unsigned>(mask), word, lane, width); });
}

template <class Mask, class T, kstudy::detail::BeyondCuda<Mask, T> = 0>
__device__ __forceinline__ T __shfl_up_sync(Mask mask, T value, unsigned distance,
                                            int width = warpSize) {
  return kstudy::detail::move_words(value, [=](int word) {
    return __shfl_up_sync(static_cast<unsigned>(mask), word, distance, width);
  });
}

template <class Mask, class T, kstudy::detail::BeyondCuda<Mask, T> = 0>
__device__ __forceinline__ T __shfl_down_sync(Mask mask, T value, unsigned distance,
                                              int width = warpSize) {
  return kstudy::detail::move_words(value, [=](int word) {
    return __shfl_down_sync(static_cast<unsigned>(mask), word, distance, width);
  });
}

template <class Mask, class T, kstudy::detail::BeyondCuda<Mask, T> = 0>
__device__ __forceinline__ T __shfl_xor_sync(Mask mask, T value, int lane_bits,
                                             int width = warpSize) {
  return kstudy::detail::move_words(value, [=](int word) {
    return __shfl_xor_sync(static_cast<unsigned>(mask), word, lane_bits, width);
  });
}

// On AMD a maskless call joins the lanes that reach it together. The active mask says the same
// here, where a full mask would wait for ever for lanes that took another branch.
template <class T>
__device__ __forceinline__ T kstudy_shfl(T value, int lane, int width = warpSize) {
  return __shfl_sync(__activemask(), value, lane, width);
}

template <class T>
__device__ __forceinline__ T kstudy_shfl_up(T value, unsigned distance, int width = warpSize) {
  return __shfl_up_sync(__activemask(), value, distance, width);
}

template <class T>
__device__ __forceinline__ T kstudy_shfl_down(T value, unsigned distance, int width = warpSize) {
  return __shfl_down_sync(__activemask(), value, distance, width);
}

template <class T>
__device__ __forceinline__ T kstudy_shfl_xor(T value, int lane_bits, int width = warpSize) {
  return __shfl_xor_sync(__activemask(), value, lane_bits, width);
}

__device__ __forceinline__ int kstudy_all(int predicate) {
  return __all_sync(__activemask(), predicate);
}

__device__ __forceinline__ int kstudy_any(int predicate) {
  return __any_sync(__activemask(), predicate);
}

__device__ __forceinline__ unsigned long long kstudy_ballot(int predicate) {
  return __ballot_sync(__activemask(), predicate);
}

__device__ __forceinline__ unsigned __lane_id() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

// Macros, because nvcc reserves these names for instructions that sm_70 and later lack.
#define __shfl kstudy_shfl
#define __shfl_up kstudy_shfl_up
#define __shfl_down kstudy_shfl_down
#define __shfl_xor kstudy_shfl_xor
#define __all kstudy_all
#define __any kstudy_any
#define __ballot kstudy_ballot
