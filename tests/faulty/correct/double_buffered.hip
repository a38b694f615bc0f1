// Needs no second barrier: a tile is refilled two turns later, and the barrier of the turn between
// protects it.
//
// case: transpose --shape 64x64
// emulator: passes
// gpu: passes
#include <kstudy/transpose.hpp>

namespace {

__global__ void tiled(float* out, const float* in, unsigned rows, unsigned cols) {
  __shared__ float tiles[2][16][17];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned top = blockIdx.x * 16;
  for (unsigned left = 0; left < cols; left += 16) {
    const unsigned turn = left / 16 % 2;
    tiles[turn][y][x] = in[(top + y) * cols + left + x];
    __syncthreads();
    out[(left + y) * rows + top + x] = tiles[turn][x][y];
  }
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  tiled<<<p.rows / 16, dim3(16, 16)>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, double_buffered, launch, "Two tiles take turns, with one barrier a turn");
