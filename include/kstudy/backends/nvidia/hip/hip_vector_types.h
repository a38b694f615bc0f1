// CUDA's vector types, with HIP's arithmetic.
#pragma once

#include <cuda_runtime.h>

// CUDA 13 deprecates double4 and its kin, which still need their operators.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#ifdef __NVCC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1444
#endif
#include <kstudy/backends/vector_operators.h>
#ifdef __NVCC__
#pragma nv_diagnostic pop
#endif
#pragma GCC diagnostic pop
