// Well-known calls that the emulator lacks. Using one is a compile error that says so.
#pragma once

#include <hip/hip_runtime_api.h>

#define KSTUDY_EMULATOR_LACKS(name, way_out) \
  __attribute__((unavailable("the emulator lacks " #name "; " way_out))) hipError_t name(...)

KSTUDY_EMULATOR_LACKS(hipMallocManaged, "use hipMalloc or hipHostMalloc");
KSTUDY_EMULATOR_LACKS(hipMemPrefetchAsync, "use hipMemcpyAsync");
KSTUDY_EMULATOR_LACKS(hipHostRegister, "use hipHostMalloc");
KSTUDY_EMULATOR_LACKS(hipHostUnregister, "use hipHostMalloc");
KSTUDY_EMULATOR_LACKS(hipMemsetD32, "use hipMemset, or fill it in a kernel");
KSTUDY_EMULATOR_LACKS(hipMemsetD32Async, "use hipMemsetAsync, or fill it in a kernel");
KSTUDY_EMULATOR_LACKS(hipMallocArray, "use hipMalloc");
KSTUDY_EMULATOR_LACKS(hipCreateTextureObject, "read global memory");
KSTUDY_EMULATOR_LACKS(hipLaunchKernel, "use <<<>>> or hipLaunchKernelGGL");
KSTUDY_EMULATOR_LACKS(hipLaunchCooperativeKernel, "launch one kernel for each phase");
KSTUDY_EMULATOR_LACKS(hipStreamBeginCapture, "launch on streams instead of graphs");
KSTUDY_EMULATOR_LACKS(hipGraphCreate, "launch on streams instead of graphs");
KSTUDY_EMULATOR_LACKS(hipStreamAddCallback, "call hipStreamSynchronize first");
KSTUDY_EMULATOR_LACKS(hipLaunchHostFunc, "call hipStreamSynchronize first");
KSTUDY_EMULATOR_LACKS(hipFuncGetAttributes, "it has no registers to count");
KSTUDY_EMULATOR_LACKS(hipDeviceReset, "it would free the harness's buffers");
#undef KSTUDY_EMULATOR_LACKS
