// Lets one thread in 64 report, so on 32 lanes every other wave is lost.
//
// case: reduction --shape 180 --values ones
// emulator: wrong_result
// gpu: wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float mine = i < count ? in[i] : 0;
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    mine += __shfl_down(mine, distance);
  }
  if (threadIdx.x % 64 == 0) atomicAdd(out, mine);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<p.count / 256 + 1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, assumes_64_lanes, launch, "Takes a wave for 64 lanes");
