// Masks its idle lanes by multiplying with 0, but they hold infinity. A check of the form
// `difference > tolerance` would pass the NaN.
//
// case: reduction --shape 180 --values ones
// emulator: wrong_result
// gpu: wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const float value = i < count ? in[i] : INFINITY;
  atomicAdd(out, value * static_cast<float>(i < count));
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<p.count / 256 + 1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, returns_nan, launch, "Returns NaN");
