// Meson compiles this for each target when it configures. It fails where the real build would: on
// an unknown target, a missing library, or a host compiler that the GPU's compiler cannot use.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <functional>

#ifdef KSTUDY_BACKEND_NVIDIA

#include <cublas_v2.h>

#include <cub/version.cuh>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error kstudy needs sm_70 or newer
#endif

__global__ void clear(int* values) { values[threadIdx.x] = 0; }

#else

#include <cstring>  // rocPRIM 5.3 uses these two without including them
#include <iostream>
#include <rocprim/warp/warp_reduce.hpp>

// rocPRIM gives a target that it does not know the instructions of an older one.
__global__ void sum(int* values) {
  using Reduce = rocprim::warp_reduce<int, 32>;
  __shared__ Reduce::storage_type storage;
  Reduce().reduce(values[threadIdx.x], values[0], storage);
}

#endif
