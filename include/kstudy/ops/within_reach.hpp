// How a kernel reads a large plan that it gets as an argument.
#pragma once

#include <kstudy/ops/runtime.hpp>

namespace kstudy::ops::detail {

// An AMD wave has too few scalar registers for a plan, so there it is read from shared memory.
template <class Plan>
__device__ __forceinline__ const Plan& within_reach(const Plan& plan) {
#ifdef __AMDGCN__
  __shared__ __align__(8) unsigned words[sizeof(Plan) / 4];
  for (unsigned i = threadIdx.x; i < sizeof(Plan) / 4; i += blockDim.x) {
    __builtin_memcpy(words + i, reinterpret_cast<const unsigned*>(&plan) + i, 4);
  }
  __syncthreads();  // the plan is written
  return *reinterpret_cast<const Plan*>(words);
#else
  return plan;
#endif
}

}  // namespace kstudy::ops::detail
