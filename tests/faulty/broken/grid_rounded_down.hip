// Rounds the number of tiles down, so the last row belongs to no block.
//
// case: transpose --shape 33x32
// emulator: unwritten_output
// gpu: unwritten_output
#include <kstudy/transpose.hpp>

namespace {

__global__ void scatter(float* out, const float* in, unsigned rows, unsigned cols) {
  const unsigned row = blockIdx.y * 32 + threadIdx.y;
  const unsigned col = blockIdx.x * 32 + threadIdx.x;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  scatter<<<dim3(p.cols / 32, p.rows / 32), dim3(32, 32)>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, grid_rounded_down, launch, "Drops the edge tiles");
