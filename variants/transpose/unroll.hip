// static_shared with four cells a thread, in unrolled loops. The traffic is the same, but a thread
// issues four loads before it waits for any, and bytes in flight are what hides memory's latency.
#include <kstudy/transpose.hpp>

namespace {

constexpr unsigned side = 32;
constexpr unsigned items = 4;
constexpr unsigned block_height = side / items;
constexpr unsigned block_size = side * block_height;

template <class T>
__global__ void __launch_bounds__(block_size)
    transpose_tiles(T* out, const T* in, std::size_t rows, std::size_t cols) {
  // The spare column spreads each column of the tile over all 32 banks instead of one.
  __shared__ T tile[side][side + 1];
  const unsigned x = threadIdx.x;

  // A grid stops at 65,535 blocks a side. These loops repeat only on a longer matrix.
  for (std::size_t top = blockIdx.y * side; top < rows; top += gridDim.y * side) {
    for (std::size_t left = blockIdx.x * side; left < cols; left += gridDim.x * side) {
      T cells[items] = {};
#pragma unroll
      for (unsigned i = 0; i < items; ++i) {
        const unsigned y = threadIdx.y + i * block_height;
        if (top + y < rows && left + x < cols) cells[i] = in[(top + y) * cols + left + x];
      }
#pragma unroll
      for (unsigned i = 0; i < items; ++i) tile[threadIdx.y + i * block_height][x] = cells[i];
      __syncthreads();  // the mirror cells come from other waves

#pragma unroll
      for (unsigned i = 0; i < items; ++i) {
        const unsigned y = threadIdx.y + i * block_height;
        if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
      }
      __syncthreads();  // the next tile must not overwrite cells that are still being read
    }
  }
}

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  if (p.rows == 0 || p.cols == 0) return;
  const dim3 block(side, block_height);
  const dim3 grid(kstudy::capped_grid(kstudy::ceil_div(p.cols, side)),
                  kstudy::capped_grid(kstudy::ceil_div(p.rows, side)));
  using Cell = kstudy::Movable<T>;
  transpose_tiles<Cell><<<grid, block, 0, gpu.stream>>>(
      reinterpret_cast<Cell*>(p.out), reinterpret_cast<const Cell*>(p.in), p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, unroll, launch, "The shared tile with four loads in flight a thread");
