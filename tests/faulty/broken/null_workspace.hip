// Never allocates its workspace. On a GPU the error is sticky, and must cost this result alone.
//
// case: reduction --shape 1000 --values exact
// emulator: out_of_bounds
// gpu: crash
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count, float* partial) {
  float mine = 0;
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) mine += in[i];
  partial[blockIdx.x] = mine;
  // ^ out_of_bounds block.x=0..3 thread.x=0
  atomicAdd(out, mine);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  float* partial = nullptr;
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<4, 1>>>(p.out, p.in, p.count, partial);
}

}  // namespace

KSTUDY_VARIANT(reduction, null_workspace, launch, "Stores through a null pointer");
