// Grew the tile to 64 x 64, and the block with it.
//
// case: transpose --shape 64x64
// emulator: launch_error
// gpu: launch_error
#include <kstudy/transpose.hpp>

namespace {

__global__ void scatter(float* out, const float* in, unsigned rows, unsigned cols) {
  const unsigned row = blockIdx.y * 64 + threadIdx.y;
  const unsigned col = blockIdx.x * 64 + threadIdx.x;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  scatter<<<dim3(kstudy::ceil_div(p.cols, 64), kstudy::ceil_div(p.rows, 64)), dim3(64, 64)>>>(
      p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, block_too_large, launch, "4,096 threads a block");
