// For bytes in a wide, unaligned matrix. gather.hpp moves them through shared memory one at a time.
// Here they stay four to a word all the way, and shifts make up for the alignment. On an H100 that
// takes u8 8191x8193 from 84% of a copy to 89%.
//
// - Loads: a thread takes an aligned word from each of four rows, and joins each with the next
//   lane's to get the same four columns of all. It turns that square in registers.
// - Stores: as in gather.hpp, each column of the tile is moved up until it starts on a sector of
//   the output. A word of the output is then cut from two words of the column.
#pragma once

#include "tiling.hpp"
#include "vector.hpp"

namespace tuned_transpose::bytes {

using Byte = std::uint8_t;
using Word = std::uint32_t;

// Of 18 choices on an H100, 256 or 512 threads on a tile 256 rows high were best, by about 2%.
inline constexpr int threads = 256;
inline constexpr int lines_down = 2;
inline constexpr int max_height = 128 * lines_down;
inline constexpr int max_halo = 31;
inline constexpr int groups = threads / 32;  // of lanes, each across the whole tile
inline constexpr int items = (max_height + max_halo + 1) / 4 / groups;  // squares a thread
inline constexpr int pitch = items * groups + 1;  // odd, so that lanes write to different banks

// Under 160 columns too many lanes are idle: gather.hpp won at 129 and lost at 200. The upper
// limits keep offsets within a tile's rows and columns in 32 bits.
inline bool suits(std::size_t rows, std::size_t cols) {
  return cols >= 160 && cols < 1 << 22 && rows >= 4 && rows < 1 << 24;
}

// Already transposed: column 4 x + j is tile[j][x], from the top of the halo down.
using Columns = Word[4][32][pitch];

// Rows count from `top`, and the halo's are negative. The matrix has those in [first_row, end_row).
struct Place {
  int top, left;
  int height, width, halo;
  int first_row, end_row;
};

// The four bytes from `offset % 4` on, of the eight in two consecutive words.
__device__ __forceinline__ Word cut(Word low, Word high, unsigned offset) {
  return (std::uint64_t{high} << 32 | low) >> (offset * 8 % 32);
}

__device__ __forceinline__ Word load_word(const Byte* from) {
#ifdef KSTUDY_BACKEND_NVIDIA
  Word word;  // with the hint of vector.hpp
  asm volatile("ld.global.nc.L2::128B.u32 %0, [%1];" : "=r"(word) : "l"(from));
  return word;
#else
  return *reinterpret_cast<const Word*>(from);
#endif
}

// No load is skipped or tested: one outside the rows that the tile needs is redirected to their
// last whole word. So a part of a word at either end of the input is still to be mended.
__device__ __forceinline__ void load_tile(Columns& tile, const Byte* in, int cols,
                                          const Place& at) {
  const int lane = threadIdx.x % 32;
  const int group = threadIdx.x / 32;
  const Byte* const band = in + static_cast<std::ptrdiff_t>(at.top + at.first_row) * cols;
  const int band_bytes = (min(at.end_row, at.height + 1) - at.first_row) * cols;
  const int overhang = misalignment(band, 0, 4);
  const int first_word = at.top == 0 && overhang != 0 ? 4 - overhang : -overhang;
  const unsigned to_last_word = band_bytes - misalignment(band, band_bytes, 4) - 4 - first_word;

  Word loaded[items][4];  // all in flight before the first is used
  unsigned leads[4];      // rows that are four apart have the same
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int start = (4 * group + i - at.halo - at.first_row) * cols + at.left;
    leads[i] = misalignment(band, start, 4);
    const unsigned offset = start - leads[i] + 4 * min(lane, (at.width + 3) / 4) - first_word;
#pragma unroll
    for (int item = 0; item < items; ++item) {
      const unsigned wanted = offset + item * groups * 4 * cols;  // huge if it is negative
      loaded[item][i] = load_word(band + first_word + min(wanted, to_last_word));
    }
  }

#pragma unroll
  for (int item = 0; item < items; ++item) {
    Word row[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      row[i] = cut(loaded[item][i], __shfl_down_sync(0xffffffff, loaded[item][i], 1, 32), leads[i]);
    }
    // Interleaves bytes, then pairs. A selector's digits pick bytes, the lowest from the right.
    const Word upper_left = __byte_perm(row[0], row[1], 0x5140);
    const Word upper_right = __byte_perm(row[0], row[1], 0x7362);
    const Word lower_left = __byte_perm(row[2], row[3], 0x5140);
    const Word lower_right = __byte_perm(row[2], row[3], 0x7362);
    const int down = item * groups + group;
    tile[0][lane][down] = __byte_perm(upper_left, lower_left, 0x5410);
    tile[1][lane][down] = __byte_perm(upper_left, lower_left, 0x7632);
    tile[2][lane][down] = __byte_perm(upper_right, lower_right, 0x5410);
    tile[3][lane][down] = __byte_perm(upper_right, lower_right, 0x7632);
  }
}

__device__ __forceinline__ Byte& cell(Columns& tile, const Place& at, int row, int col) {
  return reinterpret_cast<Byte*>(tile[col % 4][col / 4])[at.halo + row];
}

// Loads the input's first and last four bytes, one a thread, if they belong to this tile.
__device__ __forceinline__ void mend_ends(Columns& tile, const Byte* in, int cols,
                                          const Place& at) {
  const int i = threadIdx.x;
  const int row = i < 4 ? -at.top : at.end_row - 1;
  const int col = (i < 4 ? i : cols - 8 + i) - at.left;
  if (i < 8 && row >= at.first_row && row < at.height && col >= 0 && col < at.width) {
    cell(tile, at, row, col) = in[static_cast<std::ptrdiff_t>(at.top + row) * cols + at.left + col];
  }
}

// A group of lanes goes down four columns that are 32 apart, and so have the same shift.
__device__ __forceinline__ void store_words(Byte* corner, int rows, Columns& tile,
                                            const Place& at) {
  const int lane = threadIdx.x % 32;
#pragma unroll 1
  for (int col = threadIdx.x / 32; col < 32; col += groups) {
    const int shift = misalignment(corner, col * rows, at.halo + 1);
    const unsigned skipped = at.halo - shift;
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      const Word* const from = &tile[col % 4][col / 4 + 8 * k][skipped / 4 + lane];
      Byte* const to = corner + ((col + 32 * k) * rows + 4 * lane - shift);
#pragma unroll
      for (int line = 0; line < lines_down; ++line) {
        const Word word = cut(from[32 * line], from[32 * line + 1], skipped);
        const int row = 128 * line + 4 * lane - shift;
        const bool whole = row + shift < at.height && row >= at.first_row && row + 4 <= at.end_row;
        if (whole && col + 32 * k < at.width) *reinterpret_cast<Word*>(to + 128 * line) = word;
      }
    }
  }
}

// An output row can begin and end with part of a word: eight threads a column.
__device__ __forceinline__ void store_part_words(Byte* corner, int rows, Columns& tile,
                                                 const Place& at) {
#pragma unroll 1
  for (int i = threadIdx.x; i < 8 * at.width; i += threads) {
    Byte* const to = corner + i / 8 * rows;
    const int edge = i % 8 < 4 ? -at.top : at.end_row;
    const int before_edge = misalignment(to, edge, 4);
    const int row = edge - before_edge + i % 4;
    const int shifted = row + misalignment(to, 0, at.halo + 1);
    const bool in_tile = shifted >= 0 && shifted < at.height;
    if (before_edge != 0 && in_tile && row >= at.first_row && row < at.end_row) {
      to[row] = cell(tile, at, row, i / 8);
    }
  }
}

// Left to itself nvcc saves registers by waiting for some loads before it starts the rest; being
// told that three blocks at a time are enough stops that.
static __global__ __launch_bounds__(threads, 3) void transpose(Byte* out, const Byte* in, int rows,
                                                               int cols, TileOrder order,
                                                               int height, int width, int halo) {
  __shared__ Columns tile;
  const Corner corner = order.corner(height, width);
  const int top = corner.top, left = corner.left;
  const Place at{top,       left, height, min(width, cols - left), halo, top == 0 ? 0 : -halo,
                 rows - top};
  const bool at_an_edge = top == 0 || at.end_row < height + 4;

  load_tile(tile, in, cols, at);
  __syncthreads();  // a column comes from all groups of lanes
  if (at_an_edge) {
    mend_ends(tile, in, cols, at);
    __syncthreads();  // and the mended bytes from other threads again
  }

  Byte* const out_corner = out + corner.left * rows + top;
  store_words(out_corner, rows, tile, at);
  if (at_an_edge) store_part_words(out_corner, rows, tile, at);
}

static void launch(const kstudy::Transpose<Byte>& p, kstudy::Gpu& gpu) {
  // Even without a shift the halo has three rows, since a word is always cut from two.
  const int halo = rows_aligned(p.out, p.rows, 32) ? 3 : max_halo;
  // In unaligned rows the last lane's word only completes its neighbour's.
  const int width =
      rows_aligned(p.in, p.cols, 4) ? even_piece(p.cols, 128, 4) : even_piece(p.cols, 124, 1);
  const int height = even_piece(p.rows + halo, max_height, 32);
  const TileOrder order = order_tiles(p, gpu, height, width, halo);
  hipLaunchKernelGGL(transpose, order.tiles, threads, 0, gpu.stream, p.out, p.in, p.rows, p.cols,
                     order, height, width, halo);
}

}  // namespace tuned_transpose::bytes
