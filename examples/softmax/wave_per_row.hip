// naive with a wave to each row. Lanes take neighbouring columns, so every access coalesces, and
// shuffles combine their maxima and their sums.
#include "softmax.hpp"

namespace {

constexpr unsigned block_rows = 4;

__global__ void softmax_rows(float* out, const float* in, std::size_t rows, std::size_t cols) {
  const unsigned lane = threadIdx.x;
  const std::size_t first = blockIdx.x * block_rows + threadIdx.y;
  for (std::size_t row = first; row < rows; row += gridDim.x * block_rows) {
    const float* x = in + row * cols;

    float largest = -INFINITY;
    for (std::size_t col = lane; col < cols; col += warpSize) largest = fmaxf(largest, x[col]);
    for (int bit = 1; bit < warpSize; bit *= 2) largest = fmaxf(largest, __shfl_xor(largest, bit));

    float total = 0;
    for (std::size_t col = lane; col < cols; col += warpSize) total += expf(x[col] - largest);
    for (int bit = 1; bit < warpSize; bit *= 2) total += __shfl_xor(total, bit);

    for (std::size_t col = lane; col < cols; col += warpSize) {
      out[row * cols + col] = expf(x[col] - largest) / total;
    }
  }
}

void launch(const Softmax& p, kstudy::Gpu& gpu) {
  const dim3 block(gpu.wave_size, block_rows);
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(p.rows, block_rows));
  softmax_rows<<<blocks, block, 0, gpu.stream>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(softmax, wave_per_row, launch, "One wave a row, combined by shuffles");
