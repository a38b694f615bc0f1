// No block barrier in the tree, but __syncwarp parts each read from each write.
//
// case: reduction --shape 64 --dtype i32 --values ramp
// emulator: passes
// gpu: passes
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(std::int64_t* out, const std::int32_t* in) {
  __shared__ int partial[64];
  const unsigned t = threadIdx.x;
  partial[t] = in[t];
  partial[t + 32] = in[t + 32];
  for (int step = 32; step > 0; step /= 2) {
    __syncwarp();
    const int both = partial[t] + partial[t + step];
    __syncwarp();
    partial[t] = both;
  }
  if (t == 0) *out = partial[0];
}

void launch(const kstudy::Reduction<std::int32_t, kstudy::Sum>& p, kstudy::Gpu&) {
  sum<<<1, 32>>>(p.out, p.in);
}

}  // namespace

KSTUDY_VARIANT(reduction, syncwarp_steps, launch, "The last wave's steps, with __syncwarp");
