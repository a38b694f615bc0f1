// Launches too many blocks. The spare ones return early, but with all their threads.
//
// case: reduction --shape 180 --values ones
// emulator: passes
// gpu: passes
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  __shared__ float staged[64];
  if (blockIdx.x * 64 >= count) return;
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  staged[threadIdx.x] = i < count ? in[i] : 0;
  __syncthreads();
  atomicAdd(out, staged[63 - threadIdx.x]);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<p.count / 64 + 4, 64>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, whole_block_returns, launch, "Whole blocks return before a barrier");
