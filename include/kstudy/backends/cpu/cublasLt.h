// As with cuBLAS itself, a program may set up a handle and no more.
#pragma once

#include <cublas_v2.h>

using cublasLtHandle_t = cublasHandle_t;

inline cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) { return cublasCreate(handle); }
inline cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return cublasDestroy(handle); }
