// What the kernel of bytes.hpp is told, and a block's tile in shared memory.
#pragma once

#include <kstudy/ops/shift.hpp>
#include <kstudy/ops/vector.hpp>
#include <kstudy/ops/walk.hpp>

namespace kstudy::ops::detail::transposition::bytes {

using Byte = std::uint8_t;
using Word = std::uint32_t;

inline constexpr int sector = sector_length<Byte>;
inline constexpr int max_axes = 12;

// A stack of matrices to transpose. Each row is contiguous in the input, and each column in the
// output, but they may start anywhere: a side can stand for several axes of a permute.
struct Matrices {
  using Offsets = Walk<std::size_t, max_axes>;

  std::int64_t begin, end;  // of the input's bytes, from its first element
  // In the output the columns follow one another along one of their axes.
  Coordinate chained;
  std::int64_t chained_stride;  // in the input
  Offsets rows, matrices_in;    // in the input
  Offsets cols, matrices_out;   // in the output
};

// A block takes `height` rows, and above them a halo with which it completes the first sector of
// each column. Above the matrix, the halo is the foot of the column that comes before in the
// output. The block has a thread for each of those rows.
struct Plan {
  unsigned height, halo, width;
  unsigned row_words;               // that are loaded
  Divisor column_slots;             // threads for each column
  Coordinate matrix, down, across;  // of a block
  Matrices matrices;
};

// On an H100 lower tiles do no better. AMD has 64 KiB of shared memory a compute unit, where a tile
// of 288 rows (38 KiB) would be alone.
inline constexpr unsigned max_width = 128, max_threads = on_cuda ? 288 : 192;

// Already transposed. Lanes write to every fourth column, and an odd number of vectors between
// those spreads them over the banks.
struct Columns {
  uint4* vectors;
  unsigned pitch;

  static __host__ __device__ constexpr unsigned pitch_for(unsigned rows) { return rows / 16 + 1; }

  __device__ __forceinline__ unsigned first_vector(unsigned col) const {
    return (col % 4 * 32 + col / 4) * pitch;
  }

  __device__ __forceinline__ Byte& byte(unsigned index) const {
    return reinterpret_cast<Byte*>(vectors)[index];
  }
};

struct Place {
  unsigned matrix, top, left;
};

}  // namespace kstudy::ops::detail::transposition::bytes
