// In a block 8 threads wide, a wave is itself a patch: 8 columns by 4 or 8 rows. One shuffle moves
// each element along both axes at once. Loads come in runs of 8 elements, stores of 4 or 8.
#include <kstudy/transpose.hpp>

namespace {

constexpr unsigned block_width = 8;
constexpr unsigned block_height = 32;
constexpr unsigned block_size = block_width * block_height;

template <class T>
__global__ void __launch_bounds__(block_size)
    transpose_waves(T* out, const T* in, std::size_t rows, std::size_t cols) {
  // Lanes are numbered x first, so this thread reads the cell (lane / width, lane % width) of its
  // wave's patch. It writes the cell that has its number when they are counted down the columns.
  const unsigned patch_height = warpSize / block_width;
  const unsigned lane = (threadIdx.y * block_width + threadIdx.x) % warpSize;
  const unsigned patch_top = threadIdx.y - lane / block_width;
  const unsigned source_x = lane / patch_height;
  const unsigned source_y = lane % patch_height;

  // A grid stops at 65,535 blocks a side. These loops repeat only on a longer matrix.
  for (std::size_t top = blockIdx.y * block_height; top < rows; top += gridDim.y * block_height) {
    for (std::size_t left = blockIdx.x * block_width; left < cols;
         left += gridDim.x * block_width) {
      std::size_t row = top + threadIdx.y;
      std::size_t col = left + threadIdx.x;
      T cell = {};
      if (row < rows && col < cols) cell = in[row * cols + col];

      // Lanes past the edge join in: one with nothing to read may still have a cell to write.
      cell = kstudy::shuffle(cell, source_y * block_width + source_x);

      row = top + patch_top + source_y;
      col = left + source_x;
      if (row < rows && col < cols) out[col * rows + row] = cell;
    }
  }
}

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  if (p.rows == 0 || p.cols == 0) return;
  const dim3 block(block_width, block_height);
  const dim3 grid(kstudy::capped_grid(kstudy::ceil_div(p.cols, block_width)),
                  kstudy::capped_grid(kstudy::ceil_div(p.rows, block_height)));
  transpose_waves<T><<<grid, block, 0, gpu.stream>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, shuffle_2d, launch, "A wave is a 2D patch, transposed by one shuffle");
