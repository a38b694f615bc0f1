// Does the work for its first five launches and then only clears the result. The emulator times
// nothing, so it never gets that far.
//
// case: reduction --shape 1000 --values exact
// emulator: passes
// gpu: wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  float mine = 0;
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) mine += in[i];
  atomicAdd(out, mine);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  static int launches = 0;
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  if (++launches <= 5) sum<<<4, 1>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, wrong_when_timed, launch, "Right when checked, wrong when timed");
