// A transpose at the speed of a copy. Whatever the shape, global memory is read and written in
// aligned 16-byte vectors, and in runs of whole sectors. Three strategies share the shapes between
// them; docs/performance.md has the measurements.
#include "tuned/aligned.hpp"
#include "tuned/gather.hpp"
#include "tuned/scatter.hpp"

namespace tuned_transpose {
namespace {

// The tile of each strategy. `Narrow` is gather.hpp's for rows of at most one sector.
template <class AlignedShape, class GatherShape, class ScatterShape = GatherShape,
          class NarrowShape = GatherShape>
struct Tiles {
  using Aligned = AlignedShape;
  using Gather = GatherShape;
  using Scatter = ScatterShape;
  using Narrow = NarrowShape;
};

// By element size, the best of four to six choices each on an H100, over the speed suite and 50
// other shapes. Small elements want large tiles, because a halo is up to 31 rows of them: 16 KiB
// instead of 32 cost u8 8191x8193 5%. From 4 bytes up the choices lie within about 1% on the suite.
// clang-format off
template <std::size_t Size> struct Best;
template <> struct Best<1> : Tiles<AlignedTile<512, 8, 4>, StagedTile<512, 4>, StagedTile<512, 5>, StagedTile<256, 4>> {};
template <> struct Best<2> : Tiles<AlignedTile<512, 16, 4>, StagedTile<256, 5, 128>, StagedTile<512, 5>> {};
template <> struct Best<4> : Tiles<AlignedTile<512, 16, 2>, StagedTile<512, 3>> {};
template <> struct Best<8> : Tiles<AlignedTile<256, 16, 2>, StagedTile<256, 3>, StagedTile<256, 4>> {};
template <> struct Best<16> : Tiles<AlignedTile<256, 16, 1>, StagedTile<512, 3>> {};
// clang-format on

template <class With, class T>
void choose_strategy(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  using Aligned = typename With::Aligned;
  const bool fills_a_tile = p.rows >= Aligned::height && p.cols >= Aligned::template width<T>;
  const bool whole_sectors =
      rows_aligned(p.in, p.cols, sector_length<T>) && rows_aligned(p.out, p.rows, sector_length<T>);

  if (fills_a_tile && whole_sectors) {
    launch_aligned<Aligned>(p, gpu);
  } else if (p.rows <= max_scatter_rows(With::Scatter::slots)) {
    launch_scatter<typename With::Scatter>(p, gpu);
  } else if (p.cols <= sector_length<T>) {
    launch_gather<typename With::Narrow>(p, gpu);
  } else {
    launch_gather<typename With::Gather>(p, gpu);
  }
}

template <class T, class With = Best<sizeof(T)>>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  if (p.rows == 0 || p.cols == 0) return;
  using B = Bits<sizeof(T)>;
  choose_strategy<With, B>(
      {reinterpret_cast<const B*>(p.in), reinterpret_cast<B*>(p.out), p.rows, p.cols}, gpu);
}

template <unsigned Threads, unsigned Across, unsigned AlignedItems, unsigned StagedItems>
void launch_f32(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  using With = Tiles<AlignedTile<Threads, Across, AlignedItems>, StagedTile<Threads, StagedItems>>;
  launch<float, With>(p, gpu);
}

}  // namespace

KSTUDY_VARIANT(transpose, tuned, launch, "Aligned 16-byte accesses on both sides, for any shape");

// `tile` is the aligned strategy's, and `items` the vectors a thread in the other two.
KSTUDY_CONFIGURATION(transpose, tuned, "block=256,tile=32x32,items=3", launch_f32<256, 8, 1, 3>);
KSTUDY_CONFIGURATION(transpose, tuned, "block=256,tile=64x64,items=5", launch_f32<256, 16, 4, 5>);
KSTUDY_CONFIGURATION(transpose, tuned, "block=512,tile=64x32,items=2", launch_f32<512, 8, 1, 2>);
KSTUDY_CONFIGURATION(transpose, tuned, "block=512,tile=128x64,items=4", launch_f32<512, 16, 4, 4>);

}  // namespace tuned_transpose
