// How a matrix is cut into tiles, and which block takes which.
#pragma once

#include <kstudy/ops/division.hpp>
#include <kstudy/ops/vector.hpp>

#include <cstddef>
#include <cstdint>

namespace kstudy::ops::detail::transposition {

// out[c][r] = in[r][c], both row-major.
template <class T>
struct Matrix {
  const T* in;  // rows x cols
  T* out;       // cols x rows
  std::size_t rows;
  std::size_t cols;
};

// The tile holds `Items` vectors for each thread. gather.hpp makes it at least `RunBytes` high,
// which is the length of the runs in which it writes the output. Where it must cut rows for that,
// the pieces are at most `RowBytes` long.
template <unsigned Threads, unsigned Items, unsigned RunBytes = 256, unsigned RowBytes = 512>
struct StagedTile {
  static constexpr unsigned threads = Threads, items = Items, run_bytes = RunBytes,
                            row_bytes = RowBytes;
  static constexpr unsigned slots = Threads * Items;
};

struct Corner {
  std::ptrdiff_t top, left;
};

// Blocks start in the order of their numbers, so that order decides what memory sees.
//
// Walking down the input writes the output from end to end, which is best. But a tile shares cache
// lines, or what memory delivers at one go, with its neighbour on the right, which starts a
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
TileOrder order_tiles(const Matrix<T>& p, const Target& gpu, unsigned height, unsigned width,
                      unsigned halo = 0) {
  const bool walk_down = p.rows * width * sizeof(T) <= column_bytes_per_unit * gpu.compute_units;
  const unsigned down = ceil_div(p.rows + halo, height);
  const unsigned across = ceil_div(p.cols, width);
  const unsigned per_walk = walk_down ? down : across;
  return {down * across, per_walk, ceil_div(std::uint64_t{1} << 63, per_walk), walk_down};
}

}  // namespace kstudy::ops::detail::transposition
