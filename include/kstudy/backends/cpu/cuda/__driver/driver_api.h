// From CUDA 13.1 on, libcu++ reaches the driver through this file, and CUB and Thrust include it.
// Their algorithms use the runtime, so the driver's side only has to compile.
#pragma once

#include <cuda.h>
#include <cuda/std/__exception/cuda_error.h>

// clang-format off
enum CUpointer_attribute {
  CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_IS_MANAGED,
  CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE,
};
enum CUmemorytype { CU_MEMORYTYPE_HOST = 1, CU_MEMORYTYPE_DEVICE };
enum { CU_MEM_LOCATION_TYPE_DEVICE = 1, CU_MEM_LOCATION_TYPE_HOST, CU_MEM_ACCESS_FLAGS_PROT_READ = 1 };
struct CUmemLocation { int type, id; };
// clang-format on

namespace cuda::__driver {

inline void __streamSynchronize(CUstream stream) {
  if (const cudaError_t error = cudaStreamSynchronize(stream)) {
    __throw_cuda_error(error, "a stream has failed");
  }
}
inline cudaError_t __streamQueryNoThrow(CUstream stream) { return cudaStreamQuery(stream); }

#define KSTUDY_DRIVER(Result, name) KSTUDY_OUT_OF_SCOPE(Result, name, "calls of the driver")
KSTUDY_DRIVER(CUdevice, __ctxGetDevice)
KSTUDY_DRIVER(CUcontext, __ctxPop)
KSTUDY_DRIVER(void, __ctxPush)
KSTUDY_DRIVER(int, __cudevice_to_ordinal)
KSTUDY_DRIVER(bool, __deviceCanAccessPeer)
KSTUDY_DRIVER(CUdevice, __deviceGet)
KSTUDY_DRIVER(int, __deviceGetAttribute)
KSTUDY_DRIVER(int, __deviceGetCount)
KSTUDY_DRIVER(void, __deviceGetName)
KSTUDY_DRIVER(CUevent, __eventCreate)
KSTUDY_DRIVER(cudaError_t, __eventDestroyNoThrow)
KSTUDY_DRIVER(float, __eventElapsedTime)
KSTUDY_DRIVER(cudaError_t, __eventQueryNoThrow)
KSTUDY_DRIVER(void, __eventRecord)
KSTUDY_DRIVER(void, __eventSynchronize)
KSTUDY_DRIVER(unsigned, __mempoolGetAccess)
KSTUDY_DRIVER(cudaError_t, __pointerGetAttributesNoThrow)
KSTUDY_DRIVER(cudaError_t, __primaryCtxReleaseNoThrow)
KSTUDY_DRIVER(CUcontext, __primaryCtxRetain)
KSTUDY_DRIVER(CUcontext, __streamGetCtx)
KSTUDY_DRIVER(size_t, __streamGetId)
KSTUDY_DRIVER(int, __streamGetPriority)
KSTUDY_DRIVER(void, __streamWaitEvent)
#undef KSTUDY_DRIVER

template <CUpointer_attribute, class T>
cudaError_t __pointerGetAttributeNoThrow(T&, const void*) {
  __kstudy_out_of_scope("cuPointerGetAttribute", "calls of the driver");
}

}  // namespace cuda::__driver
