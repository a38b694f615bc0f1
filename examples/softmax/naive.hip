// One thread a row, in three passes: the maximum, the sum, the quotients. Neighbouring lanes are a
// whole row apart, so no access coalesces.
#include "softmax.hpp"

namespace {

constexpr unsigned block_size = 64;

__global__ void softmax_rows(float* out, const float* in, std::size_t rows, std::size_t cols) {
  const std::size_t first = blockIdx.x * block_size + threadIdx.x;
  for (std::size_t row = first; row < rows; row += gridDim.x * block_size) {
    const float* x = in + row * cols;

    float largest = -INFINITY;
    for (std::size_t col = 0; col < cols; ++col) largest = fmaxf(largest, x[col]);

    float total = 0;
    for (std::size_t col = 0; col < cols; ++col) total += expf(x[col] - largest);

    for (std::size_t col = 0; col < cols; ++col)
      out[row * cols + col] = expf(x[col] - largest) / total;
  }
}

void launch(const Softmax& p, kstudy::Gpu& gpu) {
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(p.rows, block_size));
  softmax_rows<<<blocks, block_size, 0, gpu.stream>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(softmax, naive, launch, "One thread a row");
