// Device calls that are out of scope. A kernel that holds one is refused, with the name and the
// line; the rest of its program still compiles and runs.
#pragma once

#include <cuda_runtime_api.h>
#include <emulator/primitives.h>

#define KSTUDY_UNSUPPORTED(Result, name)         \
  template <class T = Result, class... Argument> \
  __device__ T name(Argument...) {               \
    __kstudy_unsupported(#name);                 \
    return T();                                  \
  }
#define KSTUDY_TEXTURES(before, after)       \
  KSTUDY_UNSUPPORTED(int, before##1D##after) \
  KSTUDY_UNSUPPORTED(int, before##2D##after) \
  KSTUDY_UNSUPPORTED(int, before##3D##after)
KSTUDY_TEXTURES(tex, )
KSTUDY_TEXTURES(tex, Lod)
KSTUDY_TEXTURES(tex, Layered)
KSTUDY_TEXTURES(surf, read)
KSTUDY_TEXTURES(surf, write)
KSTUDY_UNSUPPORTED(int, tex1Dfetch)
KSTUDY_UNSUPPORTED(int, tex2Dgather)
KSTUDY_UNSUPPORTED(int, texCubemap)

// Launches from a kernel, which Thrust names. Clang 22 knows these two, and takes no template.
__device__ inline void* cudaGetParameterBuffer(size_t, size_t) {
  __kstudy_unsupported("cudaGetParameterBuffer");
  return nullptr;
}
__device__ inline cudaError_t cudaLaunchDevice(void*, void*, dim3, dim3, unsigned, cudaStream_t) {
  __kstudy_unsupported("cudaLaunchDevice");
  return cudaError_t();
}
#undef KSTUDY_TEXTURES
#undef KSTUDY_UNSUPPORTED
