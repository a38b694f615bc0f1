// No shared memory and no barrier: eight lanes hold an 8x8 patch in registers, a column each, and
// swap cells by shuffles until each holds a row. Stores come in runs of eight elements.
#include <kstudy/transpose.hpp>

namespace {

constexpr unsigned side = 32;  // of the tile that a block covers
constexpr unsigned patch = 8;  // divides both wave sizes, so a patch never straddles two waves
constexpr unsigned block_size = side * side / patch;

// A transpose swaps the bits of the cell number with those of the lane number. Each round swaps
// one bit: the cells in which the two differ trade places with the lane across that bit.
template <class T>
__device__ __forceinline__ void transpose_patch(T (&cells)[patch], unsigned lane) {
#pragma unroll
  for (unsigned bit = 1; bit < patch; bit *= 2) {
#pragma unroll  // constant indices keep the array in registers
    for (unsigned low = 0; low < patch; ++low) {
      if (low & bit) continue;
      const T lower = cells[low];
      const T upper = cells[low + bit];
      const T arriving = kstudy::shuffle_xor(lane & bit ? lower : upper, bit);
      cells[low] = lane & bit ? arriving : lower;
      cells[low + bit] = lane & bit ? upper : arriving;
    }
  }
}

template <class T>
__global__ void __launch_bounds__(block_size)
    transpose_patches(T* out, const T* in, std::size_t rows, std::size_t cols) {
  const unsigned lane = threadIdx.x % patch;

  // A grid stops at 65,535 blocks a side. These loops repeat only on a longer matrix.
  for (std::size_t top = blockIdx.y * side; top < rows; top += gridDim.y * side) {
    for (std::size_t left = blockIdx.x * side; left < cols; left += gridDim.x * side) {
      const std::size_t row = top + threadIdx.y * patch;  // the patch's corner
      const std::size_t col = left + threadIdx.x - lane;

      T cells[patch] = {};
#pragma unroll
      for (unsigned i = 0; i < patch; ++i) {
        if (row + i < rows && col + lane < cols) cells[i] = in[(row + i) * cols + col + lane];
      }
      transpose_patch(cells, lane);  // lanes past the edge join in: their partners read from them
#pragma unroll
      for (unsigned i = 0; i < patch; ++i) {
        if (col + i < cols && row + lane < rows) out[(col + i) * rows + row + lane] = cells[i];
      }
    }
  }
}

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  if (p.rows == 0 || p.cols == 0) return;
  const dim3 block(side, side / patch);
  const dim3 grid(kstudy::capped_grid(kstudy::ceil_div(p.cols, side)),
                  kstudy::capped_grid(kstudy::ceil_div(p.rows, side)));
  using Cell = kstudy::Movable<T>;
  transpose_patches<Cell><<<grid, block, 0, gpu.stream>>>(
      reinterpret_cast<Cell*>(p.out), reinterpret_cast<const Cell*>(p.in), p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, shuffle, launch, "8x8 patches transposed in registers by shuffles");
