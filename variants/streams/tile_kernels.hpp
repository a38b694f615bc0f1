// one_stream's kernel for the other variants, with its tile in static or in dynamic shared memory.
#pragma once

#include <kstudy/streams.hpp>

namespace {

constexpr unsigned side = 32;
constexpr unsigned block_height = 8;

enum class Shared { fixed, dynamic };

template <Shared Kind, class T>
__global__ void turn_tiles(T* out, const T* in, std::size_t rows, std::size_t cols) {
  T(*tile)[side + 1] = nullptr;
  if constexpr (Kind == Shared::fixed) {
    __shared__ T cells[side][side + 1];
    tile = cells;
  } else {
    extern __shared__ __align__(16) unsigned char shared_bytes[];
    tile = reinterpret_cast<decltype(tile)>(shared_bytes);
  }

  const unsigned x = threadIdx.x;
  for (std::size_t top = blockIdx.y * side; top < rows; top += gridDim.y * side) {
    for (std::size_t left = blockIdx.x * side; left < cols; left += gridDim.x * side) {
      for (unsigned y = threadIdx.y; y < side; y += block_height) {
        if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
      }
      __syncthreads();  // the mirror cells come from other waves
      for (unsigned y = threadIdx.y; y < side; y += block_height) {
        if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
      }
      __syncthreads();  // the next tile must not overwrite cells that are still being read
    }
  }
}

template <Shared Kind, class T>
void transpose(T* out, const T* in, std::size_t rows, std::size_t cols, hipStream_t stream) {
  const std::size_t dynamic_bytes = Kind == Shared::dynamic ? sizeof(T[side][side + 1]) : 0;
  const dim3 block(side, block_height);
  const dim3 grid(kstudy::capped_grid(kstudy::ceil_div(cols, side)),
                  kstudy::capped_grid(kstudy::ceil_div(rows, side)));
  turn_tiles<Kind, T><<<grid, block, dynamic_bytes, stream>>>(out, in, rows, cols);
}

}  // namespace
