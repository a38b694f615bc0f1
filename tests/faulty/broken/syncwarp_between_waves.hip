// Orders a tile's writes and reads with __syncwarp, but each row of the tile belongs to another
// wave.
//
// case: transpose --shape 64x64
// emulator: race; maybe uninitialized_read wrong_result
// gpu: passes; maybe wrong_result
#include <kstudy/transpose.hpp>

namespace {

__global__ void tiled(float* out, const float* in, unsigned rows, unsigned cols) {
  __shared__ float tile[32][33];
  const unsigned row = blockIdx.y * 32 + threadIdx.y;
  const unsigned col = blockIdx.x * 32 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = in[row * cols + col];
  // ^ race
  __syncwarp();
  const float value = tile[threadIdx.x][threadIdx.y];
  // ^ race
  // ^ maybe uninitialized_read
  out[(blockIdx.x * 32 + threadIdx.y) * rows + blockIdx.y * 32 + threadIdx.x] = value;
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  tiled<<<dim3(kstudy::ceil_div(p.cols, 32), kstudy::ceil_div(p.rows, 32)), dim3(32, 32)>>>(
      p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, syncwarp_between_waves, launch, "__syncwarp where waves exchange data");
