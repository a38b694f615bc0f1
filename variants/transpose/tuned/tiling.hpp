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

struct Corner {
  std::ptrdiff_t top, left;
};

// Blocks start in the order of their numbers, so that order decides what memory sees.
//
// Walking down the input writes the output from end to end, which is best. But a tile shares cache
// lines, or what memory delivers at one go, with its neighbour on the right, whose turn comes a
// whole column later. Once a column is too tall for the cache to bridge that, blocks walk across
// instead: on an H100, f32 100003x1025 ran at 74% of a copy without this.
//
// The grid has one dimension. AMD's limit of 2^32 threads in it can be reached from 32 GiB on.
struct TileOrder {
  unsigned tiles;
  unsigned per_walk;
  std::uint64_t reciprocal;  // 2^63 / per_walk, since a division would delay the first load
  bool walk_down;

  // The input's element at the top left of this block's tile.
  __device__ __forceinline__ Corner corner(unsigned height, unsigned width) const {
    const unsigned walk = __uint128_t{reciprocal} * blockIdx.x >> 63;
    const unsigned step = blockIdx.x - walk * per_walk;
    return {std::ptrdiff_t{walk_down ? step : walk} * height,
            std::ptrdiff_t{walk_down ? walk : step} * width};
  }
};

// On an H100, with 132 compute units, walking down a column of 4 MB cost 1% and one of 8 MB 4%.
inline constexpr std::size_t column_bytes_per_unit = 32 * 1024;

template <class T>
TileOrder order_tiles(const kstudy::Transpose<T>& p, const kstudy::Gpu& gpu, unsigned height,
                      unsigned width, unsigned halo = 0) {
  const bool walk_down = p.rows * width * sizeof(T) <= column_bytes_per_unit * gpu.compute_units;
  const unsigned down = kstudy::ceil_div(p.rows + halo, height);
  const unsigned across = kstudy::ceil_div(p.cols, width);
  const unsigned per_walk = walk_down ? down : across;
  return {down * across, per_walk, kstudy::ceil_div(std::uint64_t{1} << 63, per_walk), walk_down};
}

// Divides by a tile's side, which only the host knows, with one multiplication instead of about
// twenty instructions. Exact while dividend x divisor stays under 2^31.
struct Divisor {
  unsigned value;
  unsigned reciprocal;

  explicit Divisor(unsigned divisor)
      : value(divisor), reciprocal(kstudy::ceil_div(std::size_t{1} << 31, divisor)) {}

  __device__ __forceinline__ unsigned divide(unsigned dividend) const {
    return __umulhi(2 * dividend, reciprocal);
  }
};

}  // namespace tuned_transpose
