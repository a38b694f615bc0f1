// Shuffles with a width of 32, so each half of a 64-lane wave has a sum of its own.
//
// case: reduction --shape 180 --values ones
// wave: 64
// emulator: passes
// gpu: passes
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float mine = i < count ? in[i] : 0;
  for (int distance = 16; distance > 0; distance /= 2) {
    mine += __shfl_down(mine, distance, 32);
  }
  if (threadIdx.x % 32 == 0) atomicAdd(out, mine);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<p.count / 256 + 1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, groups_of_32, launch, "Groups of 32 on 64 lanes");
