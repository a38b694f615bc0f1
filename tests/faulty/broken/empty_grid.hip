// An empty matrix makes a grid with a side of 0, which is an error.
//
// case: transpose --shape 0x32
// emulator: launch_error
// gpu: launch_error
#include <kstudy/transpose.hpp>

namespace {

__global__ void scatter(float* out, const float* in, unsigned rows, unsigned cols) {
  const unsigned row = blockIdx.y * 32 + threadIdx.y;
  const unsigned col = blockIdx.x * 32 + threadIdx.x;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  scatter<<<dim3(kstudy::ceil_div(p.cols, 32), kstudy::ceil_div(p.rows, 32)), dim3(32, 32)>>>(
      p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, empty_grid, launch, "Launches no blocks for an empty matrix");
