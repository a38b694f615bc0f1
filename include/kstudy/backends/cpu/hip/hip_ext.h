// AMD's launch that records an event on each side.
#pragma once

#include <hip/hip_runtime.h>

#ifdef KSTUDY_GPU_SOURCE
template <class... Parameter, class... Argument>
void hipExtLaunchKernelGGL(void (*kernel)(Parameter...), dim3 grid, dim3 block,
                           unsigned shared_bytes, hipStream_t stream, hipEvent_t start,
                           hipEvent_t stop, unsigned flags, Argument... arguments) {
  if (flags != 0) __kstudy_out_of_scope("hipExtAnyOrderLaunch", "unordered launches");
  if (start != nullptr) hipEventRecord(start, stream);
  kernel<<<grid, block, shared_bytes, stream>>>(arguments...);
  if (stop != nullptr) hipEventRecord(stop, stream);
}
#endif
