// What nvcc and hipcc include by themselves. It must come before any header of the C or C++
// library: `std::sin` and `std::printf` take in only the overloads that are declared by then.
#pragma once

#include <emulator/qualifiers.h>

#define __HIP_PLATFORM_EMULATOR__ 1

#ifdef KSTUDY_GPU_SOURCE

#if defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__)
#define __HIP_PLATFORM_AMD__ 1
#endif
#if !defined(__HIP__) && !defined(__CUDACC__)
#define __CUDACC__ 1
// Programs choose between the interfaces of CUB 2 and CUB 3 by it.
#if __has_include(<cub/version.cuh>) && !__has_include(<cub/iterator/transform_input_iterator.cuh>)
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#else
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 4
#endif
#define __CUDACC_VER_BUILD__ 0
#endif

// CUB and Thrust would need more of NVTX and of fp8 than the emulator has.
#define NVTX_DISABLE
#define CCCL_DISABLE_NVFP8_SUPPORT

#include <emulator/device/c_library.h>
#include <emulator/device/c_math.h>

// Programs and the vendors' libraries use these without including anything.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cstdint>
#include <new>
#include <utility>
#ifdef __HIP__
#include <algorithm>
#include <array>
#include <chrono>
#include <memory>
#include <thread>
#endif

#include <emulator/device/atomics.h>
#include <emulator/device/coordinates.h>
#include <emulator/device/gpu_math.h>
#include <emulator/device/integers.h>
#include <emulator/device/rounding.h>
#include <emulator/device/spaces.h>
#include <emulator/device/unsupported.h>
#include <emulator/device/wave.h>
#include <kstudy/backends/cache_hints.h>

#endif  // KSTUDY_GPU_SOURCE

#include <cuda_runtime_api.h>
#include <kstudy/backends/vector_operators.h>
