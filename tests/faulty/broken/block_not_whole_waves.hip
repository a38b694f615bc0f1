// Launches exactly one thread an element, so the last wave shuffles from lanes that do not exist.
//
// case: reduction --shape 180 --values ones
// emulator: inactive_lane; maybe wrong_result
// gpu: passes; maybe wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float mine = i < count ? in[i] : 0;
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    mine += __shfl_down(mine, distance);
    // ^ inactive_lane block.x=0 thread.x=160..179
  }
  if (threadIdx.x % warpSize == 0) atomicAdd(out, mine);
  // ^ inactive_lane thread.x=160
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<1, p.count>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, block_not_whole_waves, launch, "The block ends in the middle of a wave");
