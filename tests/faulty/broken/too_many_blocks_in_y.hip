// Launches a block for every 32 rows, and on NVIDIA grid y stops at 65,535.
//
// case: transpose --shape 2097121x1
// emulator: launch_error
// gpu: launch_error
// amd: passes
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

KSTUDY_VARIANT(transpose, too_many_blocks_in_y, launch, "More than 65,535 blocks in y");
