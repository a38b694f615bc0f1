// Lanes leave a loop at different turns, and meet again in a function that is not inlined.
//
// case: reduction --shape 180 --values ones
// emulator: passes
// gpu: passes
#include <kstudy/reduction.hpp>

namespace {

__device__ float wave_sum(float value) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(0xffffffff, value, distance);
  }
  return value;
}

__global__ void sum(float* out, const float* in, unsigned count) {
  float total = 0;
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) total += in[i];
  total = wave_sum(total);
  if (threadIdx.x == 0) *out = total;
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu& gpu) {
  sum<<<1, gpu.wave_size>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, helper_after_uneven_loop, launch, "A strided loop, then a wave's sum");
