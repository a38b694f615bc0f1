// Lanes past the count return, and the last wave's other lanes go on to add their values.
//
// case: reduction --shape 180 --values ones
// emulator: inactive_lane; maybe wrong_result
// gpu: passes; maybe wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float mine = in[i];
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    mine += __shfl_down(mine, distance);
    // ^ inactive_lane block.x=0 thread.x=160..179
  }
  if (threadIdx.x % warpSize == 0) atomicAdd(out, mine);
  // ^ inactive_lane thread.x=160
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<p.count / 256 + 1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, partial_wave_over_read, launch,
               "The last wave shuffles from lanes that returned");
