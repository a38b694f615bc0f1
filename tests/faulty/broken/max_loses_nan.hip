// Every comparison with NaN is false, so a NaN wins only from the first place.
//
// case: reduction --shape 4 --op max --values nan_last
// emulator: wrong_result
// gpu: wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void largest(float* out, const float* in, unsigned count) {
  float best = in[0];
  for (unsigned i = 1; i < count; ++i) best = in[i] > best ? in[i] : best;
  *out = best;
}

void launch(const kstudy::Reduction<float, kstudy::Max>& p, kstudy::Gpu&) {
  largest<<<1, 1>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, max_loses_nan, launch, "The maximum depends on where the NaN is");
