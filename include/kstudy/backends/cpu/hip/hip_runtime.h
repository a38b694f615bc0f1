// HIP for the emulator. docs/emulator.md lists what it covers.
#pragma once

#define __HIP_PLATFORM_EMULATOR__ 1

#ifdef KSTUDY_EMULATOR_CC
// kstudy-emulator-cc translates __global__, __device__, __constant__, __shared__,
// __launch_bounds__ and <<<>>> after preprocessing.
#define __HIPCC__ 1
#define __global__ __global__
#define __device__ __device__
#define __constant__ __constant__
#define __shared__ __shared__
#define hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, ...) \
  kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__)
#elif defined(__clang_analyzer__)
// Enough for a linter to parse a kernel.
#define __global__
#define __device__
#define __constant__
#define __shared__
#define __launch_bounds__(...)
#define hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, ...)                    \
  ::kstudy::emulator::Launch([&](auto&... kstudy_arguments) { kernel(kstudy_arguments...); }, \
                             grid, block, shared_bytes, stream)(__VA_ARGS__)
#else
#error "the emulator's HIP headers need kstudy-emulator-cc"
#endif

#include <hip/detail/atomics.h>
#include <hip/detail/entry_points.h>
#include <hip/detail/indices.h>
#include <hip/detail/intrinsics.h>
#include <hip/detail/launch.h>
#include <hip/detail/math.h>
#include <hip/detail/unavailable.h>
#include <hip/detail/wave.h>
#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>
#include <kstudy/backends/index_macros.h>

// Device code calls these without `std::` and without including anything.
#include <assert.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define __host__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

// Constant for the life of a thread. Saying so keeps their reads out of the instrumentation.
extern "C" {
extern const uint3 threadIdx;
extern const uint3 blockIdx;
extern const dim3 blockDim;
extern const dim3 gridDim;
extern const int warpSize;
}
