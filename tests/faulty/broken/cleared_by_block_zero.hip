// Clears the result inside the kernel. Nothing says that block 0 runs first.
//
// case: reduction --shape 1000 --values exact
// emulator: race; maybe wrong_result
// gpu: passes; maybe wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  if (blockIdx.x == 0) *out = 0;
  // ^ race block.x=0 thread.x=0
  float mine = 0;
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) mine += in[i];
  atomicAdd(out, mine);
  // ^ race block.x=1..3 thread.x=0
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  sum<<<4, 1>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, cleared_by_block_zero, launch,
               "Block 0 clears the result while others add");
