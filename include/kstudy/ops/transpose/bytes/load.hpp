// A thread takes an aligned word from each of four rows, and joins each with the next lane's to get
// the same four columns of all. It transposes that square in registers.
//
//              lane 0      lane 1      lane 2          lane 0 after `cut`
//   lead 0   |a0 a1 a2 a3|a4 a5 a6 a7|a8 ..            a0 a1 a2 a3
//   lead 1   | . b0 b1 b2|b3 b4 b5 b6|b7 ..            b0 b1 b2 b3
//   lead 2   | .  . c0 c1|c2 c3 c4 c5|c6 ..            c0 c1 c2 c3
//   lead 3   | .  .  . d0|d1 d2 d3 d4|d5 ..            d0 d1 d2 d3
#pragma once

#include <kstudy/ops/transpose/bytes/columns.hpp>

namespace kstudy::ops::detail::transposition::bytes {

// Some rows of the input, read in aligned words. No load is skipped or tested: one from outside is
// redirected to the last whole word. So a part of a word at either end of the input is left wrong.
struct Band {
  const Byte* first_word;
  int origin;  // of the first row, from that word
  unsigned last_word;

  __device__ __forceinline__ Band(const Byte* in, const Place& at, int first_row, int row_count) {
    const Byte* const start = in + static_cast<std::ptrdiff_t>(first_row) * at.cols;
    origin = misalignment(start, 0, 4);
    if (first_row == 0 && origin != 0) origin -= 4;
    first_word = start - origin;
    // One more row completes the last word.
    const unsigned rows = min(row_count + 1, at.rows - first_row);
    last_word = (origin + rows * at.cols) / 4 * 4 - 4;
  }

  // The offset counts from first_word, and is huge if it is negative.
  __device__ __forceinline__ Word load(unsigned offset) const {
    const Byte* const from = first_word + min(offset, last_word);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750
    Word word;  // with the hint of vector.hpp
    asm volatile("ld.global.nc.L2::128B.u32 %0, [%1];" : "=r"(word) : "l"(from));
    return word;
#else
    return *reinterpret_cast<const Word*>(from);
#endif
  }
};

// Interleaves bytes, then pairs. A selector's digits pick bytes, the lowest from the right.
template <int Height>
__device__ __forceinline__ void transpose_square(Columns<Height>& tile, int down,
                                                 const Word (&row)[4]) {
  const int lane = threadIdx.x % 32;
  const Word upper_left = __byte_perm(row[0], row[1], 0x5140);
  const Word upper_right = __byte_perm(row[0], row[1], 0x7362);
  const Word lower_left = __byte_perm(row[2], row[3], 0x5140);
  const Word lower_right = __byte_perm(row[2], row[3], 0x7362);
  tile.words[0][lane][down] = __byte_perm(upper_left, lower_left, 0x5410);
  tile.words[1][lane][down] = __byte_perm(upper_left, lower_left, 0x7632);
  tile.words[2][lane][down] = __byte_perm(upper_right, lower_right, 0x5410);
  tile.words[3][lane][down] = __byte_perm(upper_right, lower_right, 0x7632);
}

template <int Height>
__device__ __forceinline__ void load_tile(Columns<Height>& tile, const Byte* in, const Place& at) {
  constexpr int items = Height / sector;
  const int group = threadIdx.x / 32;
  const unsigned cols = at.cols;
  const unsigned col = at.left + 4 * min(static_cast<int>(threadIdx.x % 32), (at.width + 3) / 4);
  const bool wraps = at.top == 0;
  const Band halo(in, at, (wraps ? at.rows : at.top) - sector, at.halo);
  const Band body(in, at, at.top, at.height);

  // All are in flight before the first is used. A halo that wraps starts a column early, which can
  // take a 33rd word, so there each thread loads the next word itself.
  Word above[4][2], loaded[items][4];
  unsigned above_leads[4], leads[4];  // rows that are four apart have the same
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const unsigned start = (4 * group + i) * cols + col;
    const unsigned halo_start = halo.origin + start - (wraps ? 1 : 0);
    above_leads[i] = halo_start % 4;
    above[i][0] = halo.load(halo_start / 4 * 4);
    above[i][1] = halo.load((halo_start + 3) / 4 * 4);

    const unsigned body_start = body.origin + start;
    leads[i] = body_start % 4;
#pragma unroll
    for (int item = 0; item < items; ++item) {
      loaded[item][i] = body.load(body_start / 4 * 4 + item * sector * cols);
    }
  }

  Word row[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) row[i] = cut(above[i][0], above[i][1], above_leads[i]);
  transpose_square(tile, group, row);
#pragma unroll
  for (int item = 0; item < items; ++item) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      row[i] = cut(loaded[item][i], from_lane_above(loaded[item][i], 1), leads[i]);
    }
    transpose_square(tile, (item + 1) * groups + group, row);
  }
}

// Puts the input's first and last three bytes wherever they belong in this tile.
template <int Height>
__device__ __forceinline__ void mend_input_ends(Columns<Height>& tile, const Byte* in,
                                                const Place& at) {
  const auto mend = [&](int row, int col, const Byte* from) {
    row -= at.top;
    col -= at.left;
    if (row >= -sector && row < at.height && col >= 0 && col < at.width) {
      reinterpret_cast<Byte*>(tile.words[col % 4][col / 4])[sector + row] = *from;
    }
  };
  const int i = threadIdx.x;
  if (i < 3) {
    const Byte* const end = in + static_cast<std::ptrdiff_t>(at.rows) * at.cols;
    mend(0, i, in + i);
    mend(at.rows - 1, at.cols - 1 - i, end - 1 - i);
    mend(-1, at.cols - i, end - 1 - i);
  }
}

}  // namespace kstudy::ops::detail::transposition::bytes
