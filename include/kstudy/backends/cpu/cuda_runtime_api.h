// The host side of CUDA, and the macros by which programs recognise it.
#pragma once

#include <hip/hip_runtime_api.h>

#define CUDART_VERSION 12040
#define CUDA_VERSION 12040
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
