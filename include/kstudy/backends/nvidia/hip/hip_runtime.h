// HIP over CUDA, for nvcc. ROCm's own NVIDIA headers do not compile with CUDA 13.
#pragma once

#include <hip/hip_runtime_api.h>

// HIP's header brings these, and kernels rely on it for assert, printf and the fixed-width types.
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __CUDACC__

#include <hip/detail/atomics.h>
#include <hip/detail/loads.h>
#include <hip/detail/wave.h>
#include <hip/hip_vector_types.h>
#include <kstudy/backends/index_macros.h>

#define __HIPCC__ 1
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

// The parentheses protect the commas that HIP_KERNEL_NAME lets out.
#define hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, ...) \
  do {                                                                     \
    (kernel)<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__);  \
  } while (0)

#endif  // __CUDACC__
