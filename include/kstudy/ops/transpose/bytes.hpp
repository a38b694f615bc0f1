// For bytes in a wide, unaligned matrix. gather.hpp moves them through shared memory one at a time.
// Here they stay four to a word all the way, and shifts make up for the alignment.
#pragma once

#include <kstudy/ops/transpose/bytes/load.hpp>
#include <kstudy/ops/transpose/bytes/store.hpp>
#include <kstudy/ops/transpose/tiling.hpp>

namespace kstudy::ops::detail::transposition::bytes {

// A tile takes as long however little is in it, so there is a lower one too. On an H200 that takes
// 262 rows, as two tiles, from 84% of a copy to 88%. AMD has 64 KiB of shared memory a compute
// unit, where the high tile (37 KiB) would be alone, so there it is never used.
inline constexpr int low_height = 192;
inline constexpr int max_height = on_cuda ? 256 : low_height;
inline constexpr int resident_blocks = on_cuda ? 3 : 2;

// Offsets within a tile's rows of the input, and within its columns of the output, have 32 bits.
inline constexpr std::size_t max_side = 16'000'000;
static_assert((max_height + 1) * max_side < UINT32_MAX && 128 * max_side < INT32_MAX);

// In unaligned rows the last lane's word only completes its neighbour's.
inline int tile_width(const Matrix<Byte>& p) {
  return rows_aligned(p.in, p.cols, 4) ? even_piece(p.cols, 128, 4) : even_piece(p.cols, 124, 1);
}

// Where tiles would be emptier, gather.hpp or scatter.hpp wins.
inline bool suits(const Matrix<Byte>& p) {
  if (p.rows > max_side || p.cols > max_side) return false;
  return p.rows >= 144 && p.cols >= 96 && tile_width(p) >= 80;
}

// Left to itself nvcc saves registers by waiting for some loads before it starts the rest; being
// told that a few blocks at a time are enough stops that.
template <class T, int Height>
__global__ __launch_bounds__(threads, resident_blocks) void transpose(T* out, const T* in, int rows,
                                                                      int cols, TileOrder order,
                                                                      int height, int width,
                                                                      int halo) {
  __shared__ Columns<Height> tile;
  const Corner corner = order.corner(height, width);
  const int top = corner.top, left = corner.left;
  const Place at{rows, cols, top, left, height, min(width, cols - left), halo};

  if (blockIdx.x == 0) copy_output_ends(out, in, rows, cols);
  load_tile(tile, in, at);
  __syncthreads();  // a column comes from all groups of lanes
  if ((top == 0 || top + height >= rows) && (left == 0 || left + width + 3 > cols)) {
    mend_input_ends(tile, in, at);
    __syncthreads();  // and the mended bytes from other threads again
  }
  store_tile(out, tile, at);
}

// A template, so that a file that moves no bytes compiles none of this.
template <class T>
Status launch_bytes(const Matrix<T>& p, const Target& gpu) {
  const int halo = rows_aligned(p.out, p.rows, sector) ? 0 : sector;
  const int width = tile_width(p);
  const int height = even_piece(p.rows, max_height, sector);
  const TileOrder order = order_tiles(p, gpu, height, width);
  const auto kernel = height <= low_height ? transpose<T, low_height> : transpose<T, max_height>;
  return launch(kernel, order.tiles, threads, gpu.stream, p.out, p.in, p.rows, p.cols, order,
                height, width, halo);
}

}  // namespace kstudy::ops::detail::transposition::bytes
