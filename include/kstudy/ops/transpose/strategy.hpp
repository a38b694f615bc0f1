// A transpose at the speed of a copy. Whatever the shape, global memory is read and written in
// aligned vectors or words, and in runs of whole sectors. Four strategies share the shapes.
#pragma once

#include <kstudy/ops/transpose/aligned.hpp>
#include <kstudy/ops/transpose/bytes.hpp>
#include <kstudy/ops/transpose/gather.hpp>
#include <kstudy/ops/transpose/scatter.hpp>

namespace kstudy::ops::detail::transposition {

// The tiles for each element size: the best of up to 48 choices, over the speed suite and about 100
// other shapes, on an H100 and an H200. For small elements gather.hpp gives up long runs to take
// more rows whole.
template <std::size_t Size>
struct Best {  // 4 bytes
  using Large = AlignedTile<512, 16, 2>;
  using Small = AlignedTile<256, 8, 1>;
  using Gather = StagedTile<256, 6>;
  using Scatter = StagedTile<512, 3>;
};

template <>
struct Best<1> {
  using Large = AlignedTile<256, 16, 8>;
  using Small = AlignedTile<256, 8, 4>;
  using Gather = StagedTile<256, 8, 128, 256>;
  using Scatter = StagedTile<512, 5>;
};

template <>
struct Best<2> : Best<4> {
  using Large = AlignedTile<512, 16, 4>;
  using Small = AlignedTile<256, 8, 2>;
  using Gather = StagedTile<256, 6, 128, 384>;
};

template <>
struct Best<8> : Best<4> {
  using Large = AlignedTile<256, 16, 2>;
};

template <>
struct Best<16> : Best<4> {
  using Large = AlignedTile<256, 16, 1>;
  using Small = Large;
};

// On an H100 the small tile took f32 1024x1024 from 6.2 to 5.9 us, gained 2% at 16 MiB, and lost 1%
// at 4096x4096.
inline bool is_small(std::size_t bytes, const Target& gpu) {
  return bytes <= std::size_t{128 << 10} * gpu.compute_units;
}

// T is one of Bits.
template <class T, class With = Best<sizeof(T)>>
Status choose_strategy(const Matrix<T>& p, const Target& gpu) {
  if (p.rows == 0 || p.cols == 0) return success;
  using Large = typename With::Large;
  using Scatter = typename With::Scatter;
  const bool small = is_small(p.rows * p.cols * sizeof(T), gpu);
  const bool fills_a_tile = p.rows >= Large::height && p.cols >= Large::template width<T>;
  const bool aligned = fills_a_tile && rows_aligned(p.in, p.cols, sector_length<T>) &&
                       rows_aligned(p.out, p.rows, sector_length<T>);

  const Stack one{std::ptrdiff_t(p.rows), std::ptrdiff_t(p.cols)};
  if (aligned && small) return launch_aligned<typename With::Small>(p.out, p.in, one, gpu);
  if (aligned) return launch_aligned<Large>(p.out, p.in, one, gpu);
  if constexpr (sizeof(T) == 1) {
    if (bytes::suits(p))
      return bytes::launch_bytes(p.out, p.in, bytes::one_matrix(p.rows, p.cols), gpu);
  }
  if (suits_scatter<Scatter>(p)) return launch_scatter<Scatter>(p, gpu);
  return launch_gather<typename With::Gather>(p, gpu);
}

}  // namespace kstudy::ops::detail::transposition
