// unroll with 16 bytes in each load and store, on a 64x64 tile. A thread has more bytes in flight,
// and computes an address and tests the edges once a vector instead of once a cell.
#include <kstudy/transpose.hpp>

namespace {

constexpr unsigned block_size = 256;
template <class T>
constexpr unsigned side = sizeof(T) < 16 ? 64 : 32;  // 64x64 cells of 16 bytes would not fit

template <class T, unsigned Width>
struct alignas(Width * sizeof(T)) Vector {
  T cells[Width];
};

// Both sides of the matrix are multiples of Width, so no vector crosses an edge.
template <class T, unsigned Width>
__global__ void __launch_bounds__(block_size)
    transpose_tiles(T* out, const T* in, std::size_t rows, std::size_t cols) {
  using V = Vector<T, Width>;
  constexpr unsigned threads_in_row = side<T> / Width;
  constexpr unsigned block_height = block_size / threads_in_row;
  constexpr unsigned items = side<T> / block_height;
  __shared__ T tile[side<T>][side<T> + 1];
  const unsigned x = threadIdx.x % threads_in_row * Width;
  const unsigned first_y = threadIdx.x / threads_in_row;

  // A grid stops at 65,535 blocks a side. These loops run again only on a longer matrix.
  for (std::size_t top = blockIdx.y * side<T>; top < rows; top += gridDim.y * side<T>) {
    for (std::size_t left = blockIdx.x * side<T>; left < cols; left += gridDim.x * side<T>) {
      V loaded[items] = {};
#pragma unroll
      for (unsigned i = 0; i < items; ++i) {
        const std::size_t row = top + first_y + i * block_height;
        if (row < rows && left + x < cols) {
          loaded[i] = reinterpret_cast<const V*>(in)[(row * cols + left + x) / Width];
        }
      }
#pragma unroll
      for (unsigned i = 0; i < items; ++i) {
        const unsigned y = first_y + i * block_height;
        for (unsigned k = 0; k < Width; ++k) tile[y][x + k] = loaded[i].cells[k];
      }
      __syncthreads();  // the mirror cells come from other waves

#pragma unroll
      for (unsigned i = 0; i < items; ++i) {
        const unsigned y = first_y + i * block_height;
        V column;
        for (unsigned k = 0; k < Width; ++k) column.cells[k] = tile[x + k][y];
        if (left + y < cols && top + x < rows) {
          // Indexed by vectors: through a cast of `out + offset`, nvcc stores cell by cell.
          reinterpret_cast<V*>(out)[((left + y) * rows + top + x) / Width] = column;
        }
      }
      __syncthreads();  // the next tile must not overwrite cells that are still being read
    }
  }
}

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  if (p.rows == 0 || p.cols == 0) return;
  using Cell = kstudy::Movable<T>;
  constexpr unsigned width = 16 / sizeof(T);
  // Every row must start on a multiple of 16 bytes. Otherwise a vector is a single cell.
  const auto aligned = [](const T* first, std::size_t row_length) {
    return reinterpret_cast<std::uintptr_t>(first) % 16 == 0 && row_length % width == 0;
  };
  const auto kernel = aligned(p.in, p.cols) && aligned(p.out, p.rows) ? transpose_tiles<Cell, width>
                                                                      : transpose_tiles<Cell, 1>;
  const dim3 grid(kstudy::capped_grid(kstudy::ceil_div(p.cols, side<T>)),
                  kstudy::capped_grid(kstudy::ceil_div(p.rows, side<T>)));
  kernel<<<grid, block_size, 0, gpu.stream>>>(reinterpret_cast<Cell*>(p.out),
                                              reinterpret_cast<const Cell*>(p.in), p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, vectorized, launch, "A 64x64 tile, moved 16 bytes at a time");
