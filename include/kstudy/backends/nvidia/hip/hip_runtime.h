// HIP over CUDA, for nvcc. ROCm's own NVIDIA headers do not compile with CUDA 13.
#pragma once

#include <hip/hip_runtime_api.h>

// HIP's header brings these, and kernels rely on it for assert, printf and the fixed-width types.
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __CUDACC__

#include <hip/detail/atomic_builtins.h>
#include <hip/detail/cache_hints.h>
#include <hip/detail/wave.h>
#include <hip/hip_vector_types.h>
#include <kstudy/backends/any_atomics.h>
#include <kstudy/backends/any_numbers.h>
#include <kstudy/backends/hip_macros.h>

#endif  // __CUDACC__
