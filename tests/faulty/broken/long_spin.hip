// Stands in for a hang on a GPU: it spins for about five seconds, then ends by itself.
//
// case: reduction --shape 100 --values ones --timeout 2
// emulator: not run
// gpu: timeout
#include <kstudy/reduction.hpp>

namespace {

__global__ void spin_then_sum(float* out, const float* in, unsigned count) {
  const long long start = clock64();
  while (clock64() - start < 9'000'000'000) {
  }
  float total = 0;
  for (unsigned i = 0; i < count; ++i) total += in[i];
  *out = total;
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  spin_then_sum<<<1, 1>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, long_spin, launch, "Spins for longer than the limit");
