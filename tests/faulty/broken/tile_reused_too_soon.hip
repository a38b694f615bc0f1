// Has the barrier after the writes but not the one after the reads: a fast thread refills a cell
// that a slow one has yet to read.
//
// case: transpose --shape 64x64
// emulator: race; maybe wrong_result
// gpu: passes; maybe wrong_result
#include <kstudy/transpose.hpp>

namespace {

__global__ void tiled(float* out, const float* in, unsigned rows, unsigned cols) {
  __shared__ float tile[32][33];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned top = blockIdx.x * 32;
  for (unsigned left = 0; left < cols; left += 32) {
    tile[y][x] = in[(top + y) * cols + left + x];
    // ^ race block.x=0..1
    __syncthreads();
    out[(left + y) * rows + top + x] = tile[x][y];
    // ^ race block.x=0..1
  }
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  tiled<<<p.rows / 32, dim3(32, 32)>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, tile_reused_too_soon, launch, "No barrier before a tile is refilled");
