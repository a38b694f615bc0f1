// Turns round on each launch to find the end of the input still in the cache. That changes the
// rounding.
//
// case: reduction --shape 65537
// emulator: nondeterministic
// gpu: nondeterministic
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count, bool backwards) {
  float total = 0;
  for (unsigned first = 0; first < count; first += 64) {
    float run = 0;
    for (unsigned i = first; i < first + 64 && i < count; ++i)
      run += in[backwards ? count - 1 - i : i];
    total += run;
  }
  *out = total;
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  static bool backwards = false;
  backwards = !backwards;
  sum<<<1, 1>>>(p.out, p.in, p.count, backwards);
}

}  // namespace

KSTUDY_VARIANT(reduction, alternating_direction, launch,
               "Walks the input in turns forwards and backwards");
