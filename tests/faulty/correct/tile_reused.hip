// Refills one tile in a loop, with a barrier after the writes and another after the reads.
//
// case: transpose --shape 64x64
// emulator: passes
// gpu: passes
#include <kstudy/transpose.hpp>

namespace {

__global__ void tiled(float* out, const float* in, unsigned rows, unsigned cols) {
  __shared__ float tile[32][33];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned top = blockIdx.x * 32;
  for (unsigned left = 0; left < cols; left += 32) {
    tile[y][x] = in[(top + y) * cols + left + x];
    __syncthreads();
    out[(left + y) * rows + top + x] = tile[x][y];
    __syncthreads();
  }
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  tiled<<<p.rows / 32, dim3(32, 32)>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, tile_reused, launch, "A tile reused behind a barrier");
