// Adds everything into one float. At 2^24, adding 1 no longer changes it.
//
// case: reduction --shape 33554432 --values ones
// emulator: wrong_result
// gpu: wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float4* in, unsigned quads) {
  float total = 0;
  for (unsigned i = 0; i < quads; ++i) {
    const float4 four = in[i];
    total = total + four.x + four.y + four.z + four.w;
  }
  *out = total;
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  sum<<<1, 1>>>(p.out, reinterpret_cast<const float4*>(p.in), p.count / 4);
}

}  // namespace

KSTUDY_VARIANT(reduction, sum_stalls, launch, "A serial float sum stalls at 2^24");
