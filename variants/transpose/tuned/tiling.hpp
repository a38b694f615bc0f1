// How a matrix is cut into tiles, and which block takes which.
#pragma once

#include "vector.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tuned_transpose {

// The size of a piece when `length` is cut evenly into the fewest pieces of at most `most`, but no
// fewer than `at_least`, in multiples of `step`. So 65 columns become 33 and 32, not 64 and 1.
inline unsigned even_piece(std::size_t length, unsigned most, unsigned step,
                           std::size_t at_least = 1) {
  const std::size_t steps = kstudy::ceil_div(length, step);
  const std::size_t pieces = std::max(kstudy::ceil_div(steps, most / step), at_least);
  return kstudy::ceil_div(steps, pieces) * step;
}

// Blocks start in the order of their numbers, so that order decides what memory sees.
//
// Walking down the input writes the output from end to end, which is best. But unaligned tiles
// share cache lines with their neighbours on the right, whose turn comes a whole column later. Once
// a column is too tall for the cache to bridge that, blocks walk across instead: on an H100, f32
// 100003x1025 ran at 74% of a copy without this.
struct TileOrder {
  unsigned down;
  unsigned across;
  bool walk_down;

  unsigned tiles() const { return down * across; }

  __device__ __forceinline__ std::size_t tiles_above() const {
    return walk_down ? blockIdx.x % down : blockIdx.x / across;
  }
  __device__ __forceinline__ std::size_t tiles_to_the_left() const {
    return walk_down ? blockIdx.x / down : blockIdx.x % across;
  }
};

// On an H100, with 132 compute units, walking down a column of 4 MB cost 1% and one of 8 MB 4%.
inline constexpr std::size_t column_bytes_per_unit = 32 * 1024;

template <class T>
TileOrder order_tiles(const kstudy::Transpose<T>& p, const kstudy::Gpu& gpu, unsigned height,
                      unsigned width, unsigned halo = 0) {
  const bool share_lines =
      !rows_aligned(p.in, p.cols, line_length<T>) || width % line_length<T> != 0;
  const bool tall = p.rows * width * sizeof(T) > column_bytes_per_unit * gpu.compute_units;
  return {static_cast<unsigned>(kstudy::ceil_div(p.rows + halo, height)),
          static_cast<unsigned>(kstudy::ceil_div(p.cols, width)), !(share_lines && tall)};
}

// Divides by a tile's side, which only the host knows, with one multiplication instead of about
// twenty instructions. Exact while dividend x divisor stays under 2^31.
struct Divisor {
  unsigned value;
  unsigned reciprocal;

  explicit Divisor(unsigned divisor)
      : value(divisor), reciprocal(kstudy::ceil_div(std::size_t{1} << 31, divisor)) {}

  __device__ __forceinline__ unsigned divide(unsigned dividend) const {
    return static_cast<std::uint64_t>(dividend) * reciprocal >> 31;
  }
};

}  // namespace tuned_transpose
