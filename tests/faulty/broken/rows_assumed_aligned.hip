// Loads each row in pairs. With five columns the second row starts 4 bytes off a pair's boundary.
//
// case: transpose --shape 2x5
// emulator: misaligned
// gpu: crash
#include <kstudy/transpose.hpp>

namespace {

__global__ void pairs(float* out, const float* in, unsigned rows, unsigned cols) {
  const unsigned row = blockIdx.x;
  const unsigned col = 2 * threadIdx.x;
  if (col + 1 < cols) {
    const float2 pair = *reinterpret_cast<const float2*>(in + row * cols + col);
    // ^ misaligned block.x=1 thread.x=0..1
    out[col * rows + row] = pair.x;
    out[(col + 1) * rows + row] = pair.y;
  } else if (col < cols) {
    out[col * rows + row] = in[row * cols + col];
  }
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  pairs<<<p.rows, p.cols / 2 + 1>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, rows_assumed_aligned, launch, "Vector loads on rows of odd length");
