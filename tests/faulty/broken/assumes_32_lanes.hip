// Starts its shuffles at 16 but lets one lane a wave report, so on 64 lanes half of each wave is
// lost. A GPU with 32 lanes cannot show it.
//
// case: reduction --shape 180 --values ones
// wave: 64
// emulator: wrong_result
// gpu: passes
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float mine = i < count ? in[i] : 0;
  for (int distance = 16; distance > 0; distance /= 2) {
    mine += __shfl_down(mine, distance);
  }
  if (threadIdx.x % warpSize == 0) atomicAdd(out, mine);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<p.count / 256 + 1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, assumes_32_lanes, launch, "Takes a wave for 32 lanes");
