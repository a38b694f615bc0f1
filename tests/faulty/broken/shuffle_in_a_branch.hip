// Guards the shuffle as one guards a step of a shared-memory tree, so the lanes that hold the
// values stay out of it.
//
// case: reduction --shape 1000 --values exact
// emulator: inactive_lane; maybe wrong_result
// gpu: passes; maybe wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % warpSize;
  float mine = i < count ? in[i] : 0;
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    if (lane < distance) mine += __shfl_down(mine, distance);
    // ^ inactive_lane
  }
  if (lane == 0) atomicAdd(out, mine);
  // ^ inactive_lane
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<p.count / 256 + 1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, shuffle_in_a_branch, launch, "Only the receiving lanes shuffle");
