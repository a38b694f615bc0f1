// Must fail: it shows that an EXPECT which does not hold is reported.
#include "expect.hpp"

namespace {

__global__ void probe() { EXPECT(threadIdx.x != 5); }

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  probe<<<1, 8>>>();
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, false_expectation, launch, "A false expectation");
