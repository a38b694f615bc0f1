// The emulator has no cuBLAS. A program may set up a handle, and ends if it computes with it.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime_api.h>

// clang-format off
enum cublasStatus_t { CUBLAS_STATUS_SUCCESS };
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasMath_t { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasGemmAlgo_t { CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99 };
enum cublasComputeType_t {
  CUBLAS_COMPUTE_16F, CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_COMPUTE_64F,
};
enum cudaDataType { CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_16BF };
// clang-format on
using cudaDataType_t = cudaDataType;
using cublasHandle_t = struct cublasContext*;

inline cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  *handle = reinterpret_cast<cublasHandle_t>(handle);  // any that is not null
  return {};
}
inline cublasStatus_t cublasDestroy(cublasHandle_t) { return {}; }
inline cublasStatus_t cublasSetStream(cublasHandle_t, hipStream_t) { return {}; }
inline cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t) { return {}; }
inline cublasStatus_t cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t) { return {}; }
inline const char* cublasGetStatusString(cublasStatus_t) { return "success"; }

#define KSTUDY_CUBLAS(name) KSTUDY_OUT_OF_SCOPE(cublasStatus_t, cublas##name, "math libraries")
#define KSTUDY_CUBLAS_REAL(name) KSTUDY_CUBLAS(S##name) KSTUDY_CUBLAS(D##name)
KSTUDY_CUBLAS_REAL(axpy)
KSTUDY_CUBLAS_REAL(dot)
KSTUDY_CUBLAS_REAL(nrm2)
KSTUDY_CUBLAS_REAL(scal)
KSTUDY_CUBLAS_REAL(gemv)
KSTUDY_CUBLAS_REAL(geam)
KSTUDY_CUBLAS_REAL(gemm)
KSTUDY_CUBLAS_REAL(gemmStridedBatched)
KSTUDY_CUBLAS(Hgemm)
KSTUDY_CUBLAS(GemmEx)
KSTUDY_CUBLAS(GemmStridedBatchedEx)
