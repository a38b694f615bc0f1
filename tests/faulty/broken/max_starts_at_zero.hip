// Starts from 0, which beats an input that is all negative.
//
// case: reduction --shape 4 --op max --values negative
// emulator: wrong_result
// gpu: wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void largest(float* out, const float* in, unsigned count) {
  float best = 0;
  for (unsigned i = 0; i < count; ++i) best = kstudy::Max{}(best, in[i]);
  *out = best;
}

void launch(const kstudy::Reduction<float, kstudy::Max>& p, kstudy::Gpu&) {
  largest<<<1, 1>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, max_starts_at_zero, launch, "The maximum starts from 0");
