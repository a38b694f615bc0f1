// CUDA's intrinsics that HIP lacks.
#pragma once

#include <hip/hip_fp16.h>

// clang-format off
#define KSTUDY_DETAIL_FOR_BOTH template <class = void> __host__ __device__
KSTUDY_DETAIL_FOR_BOTH unsigned umin(unsigned a, unsigned b) { return a < b ? a : b; }
KSTUDY_DETAIL_FOR_BOTH unsigned umax(unsigned a, unsigned b) { return a > b ? a : b; }
KSTUDY_DETAIL_FOR_BOTH long long llmin(long long a, long long b) { return a < b ? a : b; }
KSTUDY_DETAIL_FOR_BOTH long long llmax(long long a, long long b) { return a > b ? a : b; }
KSTUDY_DETAIL_FOR_BOTH unsigned long long ullmin(unsigned long long a, unsigned long long b) { return a < b ? a : b; }
KSTUDY_DETAIL_FOR_BOTH unsigned long long ullmax(unsigned long long a, unsigned long long b) { return a > b ? a : b; }
KSTUDY_DETAIL_FOR_BOTH __half __double2half(double x) { return __half_raw{static_cast<_Float16>(x)}; }
#undef KSTUDY_DETAIL_FOR_BOTH
// clang-format on

template <class = void>
[[noreturn]] __device__ void __trap() {
  __builtin_trap();
}

// The hardware sleeps for 64 cycles a time.
template <class = void>
__device__ void __nanosleep(unsigned nanoseconds) {
  for (unsigned slept = 0; slept < nanoseconds / 64; ++slept) __builtin_amdgcn_s_sleep(1);
}

template <class = void>
__device__ long long atomicMin(long long* address, long long value) {
  return __hip_atomic_fetch_min(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

template <class = void>
__device__ long long atomicMax(long long* address, long long value) {
  return __hip_atomic_fetch_max(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

// HIP 5.2's hrcp calls this, and its device library does not have it.
#if HIP_VERSION < 50300000 && __clang_major__ < 16
extern "C" __device__ inline _Float16 __llvm_amdgcn_rcp_f16(_Float16 x) { return 1 / x; }
#endif

// HIP has no atomics for a block alone, and a wider scope is never wrong.
#define atomicAdd_block atomicAdd
#define atomicSub_block atomicSub
#define atomicExch_block atomicExch
#define atomicCAS_block atomicCAS
#define atomicMin_block atomicMin
#define atomicMax_block atomicMax
#define atomicInc_block atomicInc
#define atomicDec_block atomicDec
#define atomicAnd_block atomicAnd
#define atomicOr_block atomicOr
#define atomicXor_block atomicXor
