// All lanes but one go back to the top of the loop early. They wait for it at the next shuffle.
//
// case: reduction --shape 180 --values ones
// emulator: passes
// gpu: passes
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  float total = 0;
  unsigned first = 0;
  for (;;) {
    if (first >= count) break;
    float value = first + threadIdx.x < count ? in[first + threadIdx.x] : 0;
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
      value += __shfl_down_sync(0xffffffff, value, distance);
    }
    first += warpSize;
    if (threadIdx.x != 0) continue;
    total += value;
  }
  if (threadIdx.x == 0) *out = total;
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu& gpu) {
  sum<<<1, gpu.wave_size>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, continue_after_shuffle, launch, "A loop with two ways back to its top");
