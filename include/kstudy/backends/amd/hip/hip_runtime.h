// ROCm's HIP, with what ordinary kernels use and HIP 5.2 lacks. Newer releases have some of it:
// their plain functions win over the templates here, and the macros replace their `_sync` forms,
// which refuse a 32-bit mask.
#pragma once

#include_next <hip/hip_runtime.h>

#ifdef __HIP__

// It may declare the `_sync` names too, so it must come before the macros below.
#include <hip/hip_fp16.h>
#include <kstudy/backends/wave_words.h>

#include <type_traits>

// Shuffles of __half and other structs.
template <class T>
  requires std::is_class_v<T>
__device__ __forceinline__ T __shfl(T value, int lane, int width = warpSize) {
  return kstudy::detail::move_words(value, [=](int word) { return __shfl(word, lane, width); });
}

template <class T>
  requires std::is_class_v<T>
__device__ __forceinline__ T __shfl_up(T value, unsigned distance, int width = warpSize) {
  return kstudy::detail::move_words(value,
                                    [=](int word) { return __shfl_up(word, distance, width); });
}

template <class T>
  requires std::is_class_v<T>
__device__ __forceinline__ T __shfl_down(T value, unsigned distance, int width = warpSize) {
  return kstudy::detail::move_words(value,
                                    [=](int word) { return __shfl_down(word, distance, width); });
}

template <class T>
  requires std::is_class_v<T>
__device__ __forceinline__ T __shfl_xor(T value, int lane_bits, int width = warpSize) {
  return kstudy::detail::move_words(value,
                                    [=](int word) { return __shfl_xor(word, lane_bits, width); });
}

// A wave runs in lockstep, so a shuffle has no lanes to wait for and no use for its mask.
template <class T>
__device__ __forceinline__ T kstudy_shfl_sync(unsigned long long, T value, int lane,
                                              int width = warpSize) {
  return __shfl(value, lane & (width - 1), width);  // HIP 5.2 does not wrap the lane
}

template <class T>
__device__ __forceinline__ T kstudy_shfl_up_sync(unsigned long long, T value, unsigned distance,
                                                 int width = warpSize) {
  return __shfl_up(value, distance, width);
}

template <class T>
__device__ __forceinline__ T kstudy_shfl_down_sync(unsigned long long, T value, unsigned distance,
                                                   int width = warpSize) {
  return __shfl_down(value, distance, width);
}

template <class T>
__device__ __forceinline__ T kstudy_shfl_xor_sync(unsigned long long, T value, int lane_bits,
                                                  int width = warpSize) {
  return __shfl_xor(value, lane_bits, width);
}

// Code written for 32 lanes says 0xffffffff when it means the whole wave.
__device__ __forceinline__ unsigned long long kstudy_ballot_sync(unsigned long long mask,
                                                                 int predicate) {
  return __ballot(predicate) & (mask == 0xffffffff ? ~0ULL : mask);
}

__device__ __forceinline__ int kstudy_any_sync(unsigned long long mask, int predicate) {
  return kstudy_ballot_sync(mask, predicate) != 0;
}

__device__ __forceinline__ int kstudy_all_sync(unsigned long long mask, int predicate) {
  return kstudy_ballot_sync(mask, !predicate) == 0;
}

__device__ __forceinline__ unsigned long long kstudy_activemask() { return __ballot(1); }

// The lanes are together already; this keeps memory accesses from moving across the call.
__device__ __forceinline__ void kstudy_syncwarp(unsigned long long = ~0ULL) {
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
#define __activemask kstudy_activemask
#define __syncwarp kstudy_syncwarp

// AMD has no separate read-only path, so HIP's own overloads are plain loads too. HIP declares
// __ldg(__half) in the unnamed namespace, where it hides the global ones from a kernel beside it.
namespace {
template <class T>
__device__ __forceinline__ T __ldg(const T* address) {
  return *address;
}
}  // namespace

template <class T>
  requires std::is_same_v<T, long long>
__device__ __forceinline__ T atomicMin(T* address, std::type_identity_t<T> value) {
  return __hip_atomic_fetch_min(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

template <class T>
  requires std::is_same_v<T, long long>
__device__ __forceinline__ T atomicMax(T* address, std::type_identity_t<T> value) {
  return __hip_atomic_fetch_max(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

// In HIP 5.2 threadIdx.x is an empty struct that converts to a number, so printf shows garbage for
// it and std::min refuses it. Properties make it a real unsigned, as in later releases. Renaming
// leaves host variables called blockDim or gridDim working.
#if HIP_VERSION_MAJOR < 6
namespace kstudy::detail {
template <const auto& Hip>
struct Coordinates {
  __declspec(property(get = get_x)) unsigned x;
  __declspec(property(get = get_y)) unsigned y;
  __declspec(property(get = get_z)) unsigned z;

  static __device__ __forceinline__ unsigned get_x() { return Hip.x; }
  static __device__ __forceinline__ unsigned get_y() { return Hip.y; }
  static __device__ __forceinline__ unsigned get_z() { return Hip.z; }
  __device__ operator dim3() const { return {get_x(), get_y(), get_z()}; }
};
}  // namespace kstudy::detail

static constexpr kstudy::detail::Coordinates<threadIdx> kstudy_threadIdx{};
static constexpr kstudy::detail::Coordinates<blockIdx> kstudy_blockIdx{};
static constexpr kstudy::detail::Coordinates<blockDim> kstudy_blockDim{};
static constexpr kstudy::detail::Coordinates<gridDim> kstudy_gridDim{};
#define threadIdx kstudy_threadIdx
#define blockIdx kstudy_blockIdx
#define blockDim kstudy_blockDim
#define gridDim kstudy_gridDim
#endif

#endif  // __HIP__
