// Asserts that the matrix is square.
//
// case: transpose --shape 2x5
// emulator: crash
// gpu: crash
#include "../plain_transpose.hpp"

namespace {

__global__ void require_square(unsigned rows, unsigned cols) {
  assert(rows == cols);
  // ^ maybe crash block.x=0 thread.x=0
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  require_square<<<1, 1>>>(p.rows, p.cols);
  launch_plainly(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, failed_assertion, launch, "An assertion fails in the kernel");
