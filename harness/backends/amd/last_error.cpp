// Before ROCm 7 each successful call erases the error of an earlier one. The functions here take
// the place of the runtime's, for the worker and all that it loads, and keep an error until
// hipGetLastError collects it, as CUDA and ROCm 7 do.
#include "harness/backends/amd/last_error.hpp"

#include <dlfcn.h>

#include <cstdint>
#include <utility>

namespace {

// These calls take at most eight integers or pointers, and the calling convention lets a function
// ignore surplus ones. So one signature forwards them all, in every release of HIP.
using Word = std::uintptr_t;
using Call = int(Word, Word, Word, Word, Word, Word, Word, Word);

thread_local int kept = 0;

}  // namespace

int kstudy::gpu::keep_error(int status) {
  if (status != 0) kept = status;
  return status;
}

extern "C" int hipPeekAtLastError() {
  static auto* const peek = reinterpret_cast<int (*)()>(dlsym(RTLD_NEXT, __func__));
  kstudy::gpu::keep_error(peek());
  return kept;
}

extern "C" int hipGetLastError() {
  static auto* const collect = reinterpret_cast<int (*)()>(dlsym(RTLD_NEXT, __func__));
  kstudy::gpu::keep_error(collect());
  return std::exchange(kept, 0);
}

#define KEEP_ERRORS_OF(name)                                                            \
  extern "C" int name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h) { \
    static auto* const call = reinterpret_cast<Call*>(dlsym(RTLD_NEXT, #name));         \
    return kstudy::gpu::keep_error(call(a, b, c, d, e, f, g, h));                       \
  }

KEEP_ERRORS_OF(hipEventCreate)
KEEP_ERRORS_OF(hipEventCreateWithFlags)
KEEP_ERRORS_OF(hipEventRecord)
KEEP_ERRORS_OF(hipEventSynchronize)
KEEP_ERRORS_OF(hipFree)
KEEP_ERRORS_OF(hipFuncSetAttribute)
KEEP_ERRORS_OF(hipGetSymbolAddress)
KEEP_ERRORS_OF(hipHostFree)
KEEP_ERRORS_OF(hipHostMalloc)
KEEP_ERRORS_OF(hipMalloc)
KEEP_ERRORS_OF(hipMemcpy)
KEEP_ERRORS_OF(hipMemcpy2D)
KEEP_ERRORS_OF(hipMemcpy2DAsync)
KEEP_ERRORS_OF(hipMemcpyAsync)
KEEP_ERRORS_OF(hipMemcpyDtoD)
KEEP_ERRORS_OF(hipMemcpyDtoH)
KEEP_ERRORS_OF(hipMemcpyFromSymbol)
KEEP_ERRORS_OF(hipMemcpyFromSymbolAsync)
KEEP_ERRORS_OF(hipMemcpyHtoD)
KEEP_ERRORS_OF(hipMemcpyToSymbol)
KEEP_ERRORS_OF(hipMemcpyToSymbolAsync)
KEEP_ERRORS_OF(hipMemset)
KEEP_ERRORS_OF(hipMemset2D)
KEEP_ERRORS_OF(hipMemset2DAsync)
KEEP_ERRORS_OF(hipMemsetAsync)
KEEP_ERRORS_OF(hipStreamCreate)
KEEP_ERRORS_OF(hipStreamCreateWithFlags)
KEEP_ERRORS_OF(hipStreamSynchronize)
KEEP_ERRORS_OF(hipStreamWaitEvent)
