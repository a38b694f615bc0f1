// A block's tile of bytes in shared memory, with a halo of extra rows on top. Above the matrix, the
// halo wraps to what comes before in the output: the foot of the column to the left. So the sector
// in which two output rows meet is stored whole, like any other.
#pragma once

#include <kstudy/ops/vector.hpp>

namespace kstudy::ops::detail::transposition::bytes {

using Byte = std::uint8_t;
using Word = std::uint32_t;

inline constexpr int threads = 256;
inline constexpr int groups = threads / 32;  // of lanes, each across the whole tile
// Also the rows of the halo, and of one square a thread.
inline constexpr int sector = sector_length<Byte>;
static_assert(4 * groups == sector);

// Already transposed: column 4 x + j is words[j][x], from the top of the halo down. The odd length
// makes lanes write to different banks.
template <int Height>
struct Columns {
  Word words[4][32][(sector + Height) / 4 + 1];
};

struct Place {
  int rows, cols;  // of the matrix
  int top, left;
  int height, width;
  int halo;  // its rows that are needed: none if the output is aligned
};

// Four bytes of the eight in two consecutive words, after skipping up to four.
__device__ __forceinline__ Word cut(Word low, Word high, unsigned skipped) {
  return (std::uint64_t{high} << 32 | low) >> skipped * 8;
}

}  // namespace kstudy::ops::detail::transposition::bytes
