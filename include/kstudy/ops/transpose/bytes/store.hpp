// As in gather.hpp, each column of the tile is moved up until it starts on a sector of the output.
// A word of the output is then cut from two words of the column. With shift = 6:
//
//   column's rows    |-8 -7 -6 -5|-4 -3 -2 -1| 0  1  2  3| ..      negative ones are the halo's
//   output's words         |-6 -5 -4 -3|-2 -1  0  1| ..            the first begins a sector
#pragma once

#include <kstudy/ops/transpose/bytes/columns.hpp>

namespace kstudy::ops::detail::transposition::bytes {

// A group of lanes goes down four columns that are 32 apart, and so have the same shift.
template <int Height>
__device__ __forceinline__ void store_tile(Byte* out, const Columns<Height>& tile,
                                           const Place& at) {
  Byte* const corner = out + static_cast<std::ptrdiff_t>(at.left) * at.rows + at.top;
  const int lane = threadIdx.x % 32;
#pragma unroll 1
  for (int col = threadIdx.x / 32; col < 32; col += groups) {
    const int shift = misalignment(corner, col * at.rows, sector);
    const unsigned before = sector - 1 - shift;  // the tile's row before the first to be stored
    const int end = min(at.height, (at.rows - at.top + shift) & -sector);
    const bool before_out = at.top == 0 && at.left + col == 0 && shift != 0 && 4 * lane < sector;
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      const Word* const from = &tile.words[col % 4][col / 4 + 8 * k][before / 4 + lane];
      Byte* const to = corner + ((col + 32 * k) * at.rows + 4 * lane - shift);
#pragma unroll
      for (int line = 0; 128 * line < Height; ++line) {
        const bool inside = 128 * line + 4 * lane < end && col + 32 * k < at.width;
        if (inside && !(before_out && k + line == 0)) {
          *reinterpret_cast<Word*>(to + 128 * line) =
              cut(from[32 * line], from[32 * line + 1], before % 4 + 1);
        }
      }
    }
  }
}

// The output can begin and end with part of a sector, which no tile stores.
__device__ __forceinline__ void copy_output_ends(Byte* out, const Byte* in, std::ptrdiff_t rows,
                                                 std::ptrdiff_t cols) {
  const int i = threadIdx.x;
  const std::ptrdiff_t count = rows * cols;
  const int head = (sector - misalignment(out, 0, sector)) % sector;
  const int tail = misalignment(out, count, sector);
  if (i < head) out[i] = in[i * cols];
  if (i < tail) out[count - 1 - i] = in[count - 1 - i * cols];
}

}  // namespace kstudy::ops::detail::transposition::bytes
