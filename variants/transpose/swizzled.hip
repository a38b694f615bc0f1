// The other cure for unpadded's bank conflicts: cell [y][x] is kept in column x ^ y. Each row and
// each column then spreads over all 32 banks, and the tile needs no spare column.
//
//   bank of cell [y][x]:   y = 0:  0 1 2 3     y = 2:  2 3 0 1
//                          y = 1:  1 0 3 2     y = 3:  3 2 1 0
#include <kstudy/transpose.hpp>

namespace {

constexpr unsigned side = 32;
constexpr unsigned block_size = side * side;

template <class T>
__global__ void __launch_bounds__(block_size)
    transpose_tiles(T* out, const T* in, std::size_t rows, std::size_t cols) {
  __shared__ T tile[side][side];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;

  // A grid stops at 65,535 blocks a side. These loops run again only on a longer matrix.
  for (std::size_t top = blockIdx.y * side; top < rows; top += gridDim.y * side) {
    for (std::size_t left = blockIdx.x * side; left < cols; left += gridDim.x * side) {
      if (top + y < rows && left + x < cols) tile[y][x ^ y] = in[(top + y) * cols + left + x];
      __syncthreads();  // the mirror cell comes from another wave

      if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y ^ x];
      __syncthreads();  // the next tile must not overwrite cells that are still being read
    }
  }
}

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  if (p.rows == 0 || p.cols == 0) return;
  const dim3 block(side, side);
  const dim3 grid(kstudy::capped_grid(kstudy::ceil_div(p.cols, side)),
                  kstudy::capped_grid(kstudy::ceil_div(p.rows, side)));
  transpose_tiles<T><<<grid, block, 0, gpu.stream>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, swizzled, launch, "The shared tile, with its columns permuted by XOR");
