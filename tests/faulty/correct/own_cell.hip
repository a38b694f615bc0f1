// Shared memory with no barrier: pointless, but no thread touches another's cell.
//
// case: transpose --shape 64x64
// emulator: passes
// gpu: passes
#include <kstudy/transpose.hpp>

namespace {

__global__ void tiled(float* out, const float* in, unsigned rows, unsigned cols) {
  __shared__ float tile[32][32];
  const unsigned row = blockIdx.y * 32 + threadIdx.y;
  const unsigned col = blockIdx.x * 32 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = in[row * cols + col];
  out[col * rows + row] = tile[threadIdx.y][threadIdx.x];
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  tiled<<<dim3(kstudy::ceil_div(p.cols, 32), kstudy::ceil_div(p.rows, 32)), dim3(32, 32)>>>(
      p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, own_cell, launch, "Each thread reads back its own cell");
