// Each block does a plain `+=` on the result. Run one after another, they get it right.
//
// case: reduction --shape 1000 --values exact
// emulator: race
// gpu: passes; maybe wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  float mine = 0;
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) mine += in[i];
  *out += mine;
  // ^ race block.x=0..3 thread.x=0
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<4, 1>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, global_add_not_atomic, launch,
               "Blocks add to the result without an atomic");
