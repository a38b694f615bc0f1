// The library's transpose: aligned 16-byte accesses on both sides, whatever the shape. Its
// strategies are in include/kstudy/ops/transpose/.
#include <kstudy/ops/transpose.hpp>
#include <kstudy/transpose.hpp>

namespace {

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  kstudy::check(kstudy::ops::transpose(p.out, p.in, p.rows, p.cols, gpu.stream));
}

// For --sweep: one tile of each kind, whatever the matrix.
namespace strategies = kstudy::ops::detail::transposition;

template <unsigned Threads, unsigned Across, unsigned AlignedItems, unsigned StagedItems>
struct Tiles {
  using Large = strategies::AlignedTile<Threads, Across, AlignedItems>;
  using Small = Large;
  using Gather = strategies::StagedTile<Threads, StagedItems>;
  using Scatter = Gather;
};

template <unsigned... Sizes>
void launch_f32(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  using Bits = std::uint32_t;
  kstudy::check(strategies::choose_strategy<Bits, Tiles<Sizes...>>(
      {reinterpret_cast<const Bits*>(p.in), reinterpret_cast<Bits*>(p.out), p.rows, p.cols},
      {gpu.stream, gpu.compute_units, gpu.wave_size}));
}

}  // namespace

KSTUDY_VARIANT(transpose, tuned, launch, "Wide, aligned accesses on both sides, for any shape");

// `tile` is the aligned strategy's, and `items` the vectors a thread in gather and scatter.
KSTUDY_CONFIGURATION(transpose, tuned, "block=256,tile=32x32,items=3", launch_f32<256, 8, 1, 3>);
KSTUDY_CONFIGURATION(transpose, tuned, "block=256,tile=64x64,items=5", launch_f32<256, 16, 4, 5>);
KSTUDY_CONFIGURATION(transpose, tuned, "block=512,tile=64x32,items=2", launch_f32<512, 8, 1, 2>);
KSTUDY_CONFIGURATION(transpose, tuned, "block=512,tile=128x64,items=4", launch_f32<512, 16, 4, 4>);
