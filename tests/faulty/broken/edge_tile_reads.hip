// Guards the store but not the load. The extra values are never used, so the output is right.
//
// case: transpose --shape 33x32
// emulator: out_of_bounds
// gpu: passes
#include <kstudy/transpose.hpp>

namespace {

__global__ void tiled(float* out, const float* in, unsigned rows, unsigned cols) {
  __shared__ float tile[32][33];
  const unsigned row = blockIdx.y * 32 + threadIdx.y;
  const unsigned col = blockIdx.x * 32 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = in[row * cols + col];
  // ^ out_of_bounds block.y=1 thread.y=1..31
  __syncthreads();
  const unsigned out_row = blockIdx.x * 32 + threadIdx.y;
  const unsigned out_col = blockIdx.y * 32 + threadIdx.x;
  if (out_row < cols && out_col < rows)
    out[out_row * rows + out_col] = tile[threadIdx.x][threadIdx.y];
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  tiled<<<dim3(kstudy::ceil_div(p.cols, 32), kstudy::ceil_div(p.rows, 32)), dim3(32, 32)>>>(
      p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, edge_tile_reads, launch, "Edge tiles read past the input");
