// How a matrix is cut into tiles, and which block takes which.
#pragma once

#include <kstudy/transpose.hpp>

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

// Blocks start in the order of their numbers. Consecutive ones go down the input, so that together
// they write long runs of the output. After a band of tiles they move right: what a tile shares
// with the next one over is then still in the cache. Without bands, f32 100003x1025 ran at 74% of
// a copy on an H100.
struct TileOrder {
  unsigned band;  // tiles down

  __device__ __forceinline__ std::size_t tiles_above() const {
    return blockIdx.y * band + blockIdx.x % band;
  }
  __device__ __forceinline__ std::size_t tiles_to_the_left() const { return blockIdx.x / band; }
};

struct TileGrid {
  TileOrder order;
  dim3 blocks;  // the last band can end with a few that lie below the matrix
};

inline TileGrid tile_grid(std::size_t down, std::size_t across, const kstudy::Gpu& gpu) {
  const unsigned bands = kstudy::capped_grid(kstudy::ceil_div(down, 2 * gpu.compute_units));
  const unsigned band = kstudy::ceil_div(down, bands);
  return {{band}, dim3(band * across, kstudy::ceil_div(down, band))};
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
