// Indexes the tile with a padded stride of 33 but declares 32 x 32 cells, so the last row runs
// over.
//
// case: transpose --shape 64x64
// emulator: out_of_bounds; maybe wrong_result
// gpu: passes; maybe crash wrong_result
#include <kstudy/transpose.hpp>

namespace {

__global__ void tiled(float* out, const float* in, unsigned rows, unsigned cols) {
  __shared__ float tile[32 * 32];
  const unsigned row = blockIdx.y * 32 + threadIdx.y;
  const unsigned col = blockIdx.x * 32 + threadIdx.x;
  tile[threadIdx.y * 33 + threadIdx.x] = in[row * cols + col];
  // ^ out_of_bounds thread.x=1..31 thread.y=31
  __syncthreads();
  const float value = tile[threadIdx.x * 33 + threadIdx.y];
  // ^ maybe out_of_bounds thread.x=31 thread.y=1..31
  out[(blockIdx.x * 32 + threadIdx.y) * rows + blockIdx.y * 32 + threadIdx.x] = value;
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  tiled<<<dim3(kstudy::ceil_div(p.cols, 32), kstudy::ceil_div(p.rows, 32)), dim3(32, 32)>>>(
      p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, static_shared_overrun, launch, "Pads the index but not the array");
