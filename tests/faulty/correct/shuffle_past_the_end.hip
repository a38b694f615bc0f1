// The upper lanes name a lane beyond the wave, and by definition get their own value back.
//
// case: reduction --shape 180 --values ones
// emulator: passes
// gpu: passes
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float mine = i < count ? in[i] : 0;
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    mine += __shfl_down(mine, distance);
  }
  if (threadIdx.x % warpSize == 0) atomicAdd(out, mine);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<p.count / 256 + 1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, shuffle_past_the_end, launch, "Shuffles past the end of a wave");
