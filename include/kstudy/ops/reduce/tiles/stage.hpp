// Copies a tile's rows to shared memory in aligned vectors, wherever they start. A row lies as far
// off alignment in shared memory as in the input, so it arrives with a few neighbours at each end:
//
//   input    |..aa|aaaa|a...|    |    |...b|bbbb|bb..|
//   shared   |..aa|aaaa|a...|...b|bbbb|bb..|
//
// The tile is then an ordinary strided array, and nothing after this knows of alignment. All
// offsets and strides here are in bytes.
#pragma once

#include <kstudy/ops/reduce/axes/access.hpp>
#include <kstudy/ops/reduce/axes/tiling.hpp>
#include <kstudy/ops/reduce/flat/thread.hpp>

namespace kstudy::ops::detail::reduction::tiles {

// On an H100, tiles of 24 and 36 KiB lose under 1%, and 20 KiB up to 8% on 16-bit types, for which
// a tile's own instructions count. An AMD compute unit has only 64 KiB.
inline constexpr unsigned tile_threads = 256;
inline constexpr unsigned tile_bytes = on_cuda ? 32 << 10 : 16 << 10;

// Rows keep their place in a sector, not only in a vector. On an H100 that is worth 8% on
// misaligned columns; keeping their place in a cache line gains no more.
inline constexpr unsigned sector_bytes = 32;

// Eight threads copy a segment of a row: up to eight cache lines, one after another.
inline constexpr unsigned segment_threads = line_bytes / 16;
inline constexpr int segment_bytes = 8 * line_bytes;

struct SharedLayout {
  std::array<unsigned, max_rank> strides;
  unsigned bytes;
};

// Rows lie so far apart that no vector holds parts of two.
inline SharedLayout lay_out(const Problem& problem, const Tiling& tiling) {
  const unsigned gap = rows_lie_on(16, problem, tiling) ? 0 : 15;
  SharedLayout layout{{}, problem.element_bytes};
  for (int i = 0; i < problem.rank; ++i) {
    unsigned stride = layout.bytes;
    if (i >= tiling.row_axes) {
      stride += gap;
      stride += (problem.axes[i].stride * problem.element_bytes - stride) % sector_bytes;
    }
    layout.strides[i] = stride;
    layout.bytes += (tiling.extents[i] - 1) * stride;
  }
  layout.bytes += sector_bytes + 16;  // before the first element and after the last
  return layout;
}

struct Staging {
  bool read_once;
  LongDivisor segments;       // of a row
  std::size_t inner_origins;  // tiles that start in [16, 16 + this) have neighbours all round
  Walk<std::size_t, max_tile_axes> from;  // each row's offset in the input
  Walk<unsigned, max_tile_axes> to;       // and in shared memory
};

inline Staging plan_staging(const Problem& problem, const Tiling& tiling,
                            const SharedLayout& layout) {
  Staging staging{};
  staging.read_once = is_read_once(problem, tiling);
  for (int i = tiling.row_axes; i < problem.rank; ++i) {
    staging.from.add_axis(tiling.extents[i], problem.axes[i].stride * problem.element_bytes);
    staging.to.add_axis(tiling.extents[i], layout.strides[i]);
  }
  const std::size_t row_bytes = tiling.row_length * problem.element_bytes;
  const std::size_t lead = rows_lie_on(line_bytes, problem, tiling) ? 0 : line_bytes - 1;
  staging.segments = LongDivisor(ceil_div(lead + row_bytes, segment_bytes));
  const std::size_t span = staging.from(staging.from.count() - 1) + row_bytes;
  const std::size_t spare = problem.bytes() - span;
  staging.inner_origins = spare > 32 ? spare - 32 : 0;
  return staging;
}

// A thread's vectors of a segment, without what lies outside the row: that is, outside
// [begin, end) from its first vector.
template <class T>
__device__ __forceinline__ void copy_clipped(unsigned char* to, const unsigned char* from,
                                             int begin, int end, Reader reader) {
#pragma unroll 1
  for (int at = 0; at < segment_bytes && at < end; at += line_bytes) {
    if (at >= begin && at + 16 <= end) {
      reader.start_copy(to, from, at);
      continue;
    }
#pragma unroll
    for (int i = 0; i < 16; i += sizeof(T)) {
      if (at + i >= begin && at + i < end) {
        *reinterpret_cast<T*>(to + at + i) = *reinterpret_cast<const T*>(from + at + i);
      }
    }
  }
}

// Starts to copy the tile whose first element is `origin` bytes into the input, and returns where
// that element will be after wait_for_copies() and a barrier.
template <class T>
__device__ __forceinline__ const unsigned char* stage(unsigned char* shared, const T* in,
                                                      std::size_t origin, const TileSize& size,
                                                      const Staging& staging) {
  const auto* const source = reinterpret_cast<const unsigned char*>(in) + origin;
  unsigned char* const tile = shared + reinterpret_cast<std::uintptr_t>(source) % sector_bytes;
  const bool has_neighbours = origin - 16 < staging.inner_origins;
  const Reader reader(staging.read_once);

#pragma unroll 1
  for (unsigned number = threadIdx.x / segment_threads; number < size.rows * staging.segments.value;
       number += tile_threads / segment_threads) {
    const unsigned row = staging.segments.divide(number);
    const unsigned segment = number - row * staging.segments.value;
    const unsigned char* from = source + staging.from(row);
    const int first = segment * segment_bytes + threadIdx.x % segment_threads * 16 -
                      reinterpret_cast<std::uintptr_t>(from) % line_bytes;
    unsigned char* const to = tile + static_cast<int>(staging.to(row) + first);
    from += first;
    const int end = size.row_length * sizeof(T) - first;
    if (has_neighbours) {
      if (first > -16 && end > 0) reader.start_copy(to, from, 0);
#pragma unroll
      for (int at = line_bytes; at < segment_bytes; at += line_bytes) {
        if (at < end) reader.start_copy(to, from, at);
      }
    } else {
      copy_clipped<T>(to, from, -first, end, reader);
    }
  }
  return tile;
}

}  // namespace kstudy::ops::detail::reduction::tiles
