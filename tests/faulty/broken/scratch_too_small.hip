// Rounds the number of blocks up for the launch but down for the scratch, so the last block stores
// past it.
//
// case: reduction --shape 1000 --values exact
// emulator: out_of_bounds
// gpu: out_of_bounds
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count, float* partial) {
  float mine = 0;
  for (unsigned i = blockIdx.x * 256; i < min(count, blockIdx.x * 256 + 256); ++i) mine += in[i];
  partial[blockIdx.x] = mine;
  // ^ out_of_bounds block.x=3 thread.x=0
  atomicAdd(out, mine);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu& gpu) {
  float* partial = gpu.scratch<float>(p.count / 256);
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<kstudy::ceil_div(p.count, 256), 1>>>(p.out, p.in, p.count, partial);
}

}  // namespace

KSTUDY_VARIANT(reduction, scratch_too_small, launch, "Rounds its scratch down");
