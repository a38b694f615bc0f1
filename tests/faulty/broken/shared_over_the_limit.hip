// Asks for all of NVIDIA's 49,152 bytes as dynamic shared memory, forgetting its one static word.
//
// case: reduction --shape 1000 --values exact
// emulator: launch_error
// gpu: launch_error
// amd: passes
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
  sum<<<1, 256, 49152>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, shared_over_the_limit, launch,
               "Static plus dynamic shared memory passes the limit");
