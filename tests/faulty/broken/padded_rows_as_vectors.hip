// Stores float4 into a tile whose rows are 33 floats apart, so three rows in four are off
// alignment.
//
// case: transpose --shape 64x64
// emulator: misaligned
// gpu: crash
#include <kstudy/transpose.hpp>

namespace {

__global__ void tiled(float* out, const float* in, unsigned rows, unsigned cols) {
  __shared__ __align__(16) float tile[32][33];
  const unsigned x = 4 * threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned top = blockIdx.y * 32;
  const unsigned left = blockIdx.x * 32;
  const float4 four = *reinterpret_cast<const float4*>(in + (top + y) * cols + left + x);
  *reinterpret_cast<float4*>(&tile[y][x]) = four;
  // ^ misaligned thread.y=1..31
  __syncthreads();
  for (unsigned i = x; i < x + 4; ++i) out[(left + y) * rows + top + i] = tile[i][y];
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  tiled<<<dim3(p.cols / 32, p.rows / 32), dim3(8, 32)>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, padded_rows_as_vectors, launch, "Vector stores into a padded tile");
