// One thread an element. Neighbouring lanes read neighbouring addresses but write a whole row
// apart, so each 32-byte sector that a store touches carries a single element.
#include <kstudy/transpose.hpp>

namespace {

constexpr unsigned block_width = 32;
constexpr unsigned block_height = 8;

template <class T>
__global__ void scatter(T* out, const T* in, std::size_t rows, std::size_t cols) {
  const std::size_t first_row = blockIdx.y * block_height + threadIdx.y;
  const std::size_t first_col = blockIdx.x * block_width + threadIdx.x;

  // A grid stops at 65,535 blocks a side. These loops repeat only on a longer matrix.
  for (std::size_t row = first_row; row < rows; row += gridDim.y * block_height) {
    for (std::size_t col = first_col; col < cols; col += gridDim.x * block_width) {
      out[col * rows + row] = in[row * cols + col];
    }
  }
}

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  if (p.rows == 0 || p.cols == 0) return;
  const dim3 block(block_width, block_height);
  const dim3 grid(kstudy::capped_grid(kstudy::ceil_div(p.cols, block_width)),
                  kstudy::capped_grid(kstudy::ceil_div(p.rows, block_height)));
  scatter<T><<<grid, block, 0, gpu.stream>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, naive, launch, "One thread an element");
