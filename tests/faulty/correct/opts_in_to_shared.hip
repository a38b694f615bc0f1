// Static plus dynamic shared memory passes 48 KiB, after asking for it.
//
// case: reduction --shape 1000 --values exact
// emulator: passes
// gpu: passes
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  extern __shared__ float staged[];
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) staged[i] = in[i];
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x)
    atomicAdd(&total, staged[count - 1 - i]);
  __syncthreads();
  if (threadIdx.x == 0) *out = total;
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipFuncSetAttribute(reinterpret_cast<const void*>(sum),
                                    hipFuncAttributeMaxDynamicSharedMemorySize, 49152));
  sum<<<1, 256, 49152>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, opts_in_to_shared, launch, "Opts in to more shared memory");
