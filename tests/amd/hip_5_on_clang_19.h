// HIP 5.2's headers call two functions that clang 19 and ROCm 6's device libraries no longer have.
#pragma once

#include <hip/hip_runtime.h>

#if HIP_VERSION_MAJOR == 5 && HIP_VERSION_MINOR < 5
extern "C" __device__ __attribute__((always_inline)) void __atomic_work_item_fence(
    __cl_mem_fence_flags, __memory_order, __memory_scope scope) {
  if (scope == __memory_scope_work_group) {
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  } else if (scope == __memory_scope_device) {
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
  } else {
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
  }
}

#define atomicInc(address, most) \
  __builtin_amdgcn_atomic_inc32(address, most, __ATOMIC_RELAXED, "agent")
#endif
