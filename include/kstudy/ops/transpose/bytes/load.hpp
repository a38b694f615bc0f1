// A thread takes an aligned word from each of four rows, and joins each with the next lane's to get
// the same four columns of all. It transposes that square in registers.
//
//              lane 0      lane 1      lane 2          lane 0 after the cut
//   lead 0   |a0 a1 a2 a3|a4 a5 a6 a7|a8 ..            a0 a1 a2 a3
//   lead 1   | . b0 b1 b2|b3 b4 b5 b6|b7 ..            b0 b1 b2 b3
//   lead 2   | .  . c0 c1|c2 c3 c4 c5|c6 ..            c0 c1 c2 c3
//   lead 3   | .  .  . d0|d1 d2 d3 d4|d5 ..            d0 d1 d2 d3
#pragma once

#include <kstudy/ops/transpose/bytes/tile.hpp>

namespace kstudy::ops::detail::transposition::bytes {

struct alignas(16) Rows {
  const Word* first_words[max_threads];
  Word leads[max_threads / 4];         // a byte for each
  static constexpr Byte replaced = 4;  // in place of a lead
};

// Where a row of the tile starts in the input.
__device__ __forceinline__ std::int64_t row_start(const Plan& plan, Place at, unsigned number) {
  const Matrices& m = plan.matrices;
  const int rows = m.rows.count(), row = at.top + number - plan.halo;
  return m.matrices_in(at.matrix) + m.rows(row < 0 ? rows + row : row) + at.left -
         (row < 0 ? m.chained_stride : 0);
}

// A row whose words cross an end of the input is replaced by another, as is one below the matrix,
// so that no load needs a test. Returns whether this thread's row must be mended.
__device__ __forceinline__ bool list_rows(Rows& rows, const Byte* in, const Plan& plan, Place at) {
  const Matrices& m = plan.matrices;
  const std::int64_t start = row_start(plan, at, threadIdx.x);
  const unsigned lead = misalignment(in, start, 4);
  const bool exists = at.top + threadIdx.x < m.rows.count() + plan.halo;
  const bool inside =
      exists && start - lead >= m.begin && start - lead + 4 * plan.row_words <= m.end;
  const std::int64_t first = inside ? start - lead : m.begin + 4 - misalignment(in, m.begin, 4);
  rows.first_words[threadIdx.x] = reinterpret_cast<const Word*>(in + first);
  reinterpret_cast<Byte*>(rows.leads)[threadIdx.x] = exists && !inside ? Rows::replaced : lead;
  return exists && !inside;
}

// Loads the rows that were replaced, a byte at a time. Each thread mends what it wrote itself.
__device__ __forceinline__ void mend_rows(Columns tile, const Rows& rows, const Byte* in,
                                          const Plan& plan, Place at) {
  const unsigned first_row = threadIdx.x / 32 * 32, col = threadIdx.x % 32 * 4;
  unsigned replaced = 0;
#pragma unroll
  for (unsigned i = 0; i < 32; ++i) {
    replaced |= (rows.leads[(first_row + i) / 4] >> i % 4 * 8 & Rows::replaced) != 0 ? 1U << i : 0;
  }
#pragma unroll 1
  for (; replaced != 0; replaced &= replaced - 1) {
    const unsigned row = first_row + __ffs(replaced) - 1;
    const std::int64_t start = row_start(plan, at, row) + col;
    Byte loaded[4];
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      const bool inside = start + j >= plan.matrices.begin && start + j < plan.matrices.end;
      loaded[j] = inside ? in[start + j] : 0;
    }
#pragma unroll
    for (int j = 0; j < 4; ++j) tile.byte(16 * tile.first_vector(col + j) + row) = loaded[j];
  }
}

__device__ __forceinline__ Word load_word(const Word* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750
  Word word;  // with the hint of vector.hpp
  asm volatile("ld.global.nc.L2::128B.u32 %0, [%1];" : "=r"(word) : "l"(from));
  return word;
#else
  return *from;
#endif
}

// Interleaves bytes, then pairs. A selector's digits pick bytes, the lowest from the right.
__device__ __forceinline__ void transpose_square(Word (&words)[4]) {
  const Word upper_left = __byte_perm(words[0], words[1], 0x5140);
  const Word upper_right = __byte_perm(words[0], words[1], 0x7362);
  const Word lower_left = __byte_perm(words[2], words[3], 0x5140);
  const Word lower_right = __byte_perm(words[2], words[3], 0x7362);
  words[0] = __byte_perm(upper_left, lower_left, 0x5410);
  words[1] = __byte_perm(upper_left, lower_left, 0x7632);
  words[2] = __byte_perm(upper_right, lower_right, 0x5410);
  words[3] = __byte_perm(upper_right, lower_right, 0x7632);
}

// Each 32 lanes take 32 rows. All loads are in flight while `meanwhile` runs.
template <class Meanwhile>
__device__ __forceinline__ void load_tile(Columns tile, const Rows& rows, const Plan& plan,
                                          Meanwhile meanwhile) {
  const unsigned lane = threadIdx.x % 32, first_row = threadIdx.x / 32 * 32;
  const unsigned word = min(lane, plan.row_words - 1);
  Word squares[8][4];
#pragma unroll
  for (unsigned i = 0; i < 32; ++i) {
    squares[i / 4][i % 4] = load_word(rows.first_words[first_row + i] + word);
  }
  meanwhile();
#pragma unroll
  for (unsigned s = 0; s < 8; ++s) {
    const Word leads = rows.leads[first_row / 4 + s];
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      squares[s][i] = cut_word(squares[s][i], from_lane_above(squares[s][i], 1), leads >> 8 * i);
    }
    transpose_square(squares[s]);
    if (s % 4 != 3) continue;
#pragma unroll
    for (unsigned j = 0; j < 4; ++j) {
      tile.vectors[tile.first_vector(4 * lane + j) + first_row / 16 + s / 4] = {
          squares[s - 3][j], squares[s - 2][j], squares[s - 1][j], squares[s][j]};
    }
  }
}

}  // namespace kstudy::ops::detail::transposition::bytes
