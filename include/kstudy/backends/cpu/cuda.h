// Many programs include this and use only the runtime. Of the driver API the emulator has only the
// types that such programs and libcu++ name.
#pragma once

#include <cuda_runtime_api.h>

using CUcontext = struct CUctx_st*;
using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUevent = hipEvent_t;
using CUmemoryPool = hipMemPool_t;
using CUstream = hipStream_t;
