// The order of the atomics sets the last bits of the sum, and the variant does not say so.
//
// case: reduction --shape 65537
// emulator: nondeterministic
// gpu: passes; maybe nondeterministic
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  float mine = 0;
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) mine += in[i];
  atomicAdd(out, mine);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<1024, 1>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, float_atomics_undeclared, launch, "Float atomics, not declared");
