// Swaps the roles of `rows` and `cols`, which only a square forgives.
//
// case: transpose --shape 2x5
// emulator: wrong_result
// gpu: wrong_result
#include <kstudy/transpose.hpp>

namespace {

__global__ void scatter(float* out, const float* in, unsigned rows, unsigned cols) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * cols) out[i % rows * cols + i / rows] = in[i];
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  scatter<<<p.rows * p.cols / 256 + 1, 256>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, square_only, launch, "Works on squares alone");
