// The last bits change with the order of the atomics, and the variant says so.
//
// case: reduction --shape 65537
// emulator: passes
// gpu: passes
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

KSTUDY_VARIANT(reduction, float_atomics_declared, launch, "Float atomics, declared",
               kstudy::nondeterministic);
