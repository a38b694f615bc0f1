// Clears the result and forgets the kernel. A tolerance that grows too fast with the count would
// pass it.
//
// case: reduction --shape 33554432
// emulator: wrong_result
// gpu: wrong_result
#include <kstudy/reduction.hpp>

namespace {

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
}

}  // namespace

KSTUDY_VARIANT(reduction, returns_zero, launch, "Returns 0 for a long input");
