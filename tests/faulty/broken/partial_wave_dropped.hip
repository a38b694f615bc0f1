// Rounds the number of waves down: 180 ones add up to 160.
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
  if (threadIdx.x % warpSize == 0) atomicAdd(out, mine);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu& gpu) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<p.count / gpu.wave_size, gpu.wave_size>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, partial_wave_dropped, launch, "Drops the last, partial wave");
