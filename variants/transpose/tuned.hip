// A transpose at the speed of a copy: every access to global memory is an aligned 16-byte vector,
// and every sector of the output is written whole by one block. Three strategies keep to that on
// any shape; docs/performance.md has the measurements.
#include "tuned/aligned.hpp"
#include "tuned/gather.hpp"
#include "tuned/scatter.hpp"

namespace tuned_transpose {
namespace {

template <class Aligned, class Staged, class T>
void choose_strategy(const kstudy::Transpose<T>& problem, kstudy::Gpu& gpu) {
  using B = Bits<sizeof(T)>;
  const kstudy::Transpose<B> p{reinterpret_cast<const B*>(problem.in),
                               reinterpret_cast<B*>(problem.out), problem.rows, problem.cols};
  if (p.rows == 0 || p.cols == 0) return;

  const bool fills_a_tile = p.rows >= Aligned::height && p.cols >= Aligned::template width<B>;
  if (fills_a_tile && rows_aligned(p.in, p.cols, sector_length<B>) &&
      rows_aligned(p.out, p.rows, sector_length<B>)) {
    launch_aligned<Aligned>(p, gpu);
  } else if (p.rows <= max_scatter_rows<Staged>) {
    launch_scatter<Staged>(p, gpu);
  } else {
    launch_gather<Staged>(p, gpu);
  }
}

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  if constexpr (sizeof(T) <= 2) {
    choose_strategy<AlignedTile<512, 16, 4>, StagedTile<512, 5, 256>>(p, gpu);
  } else if constexpr (sizeof(T) == 4) {
    choose_strategy<AlignedTile<512, 16, 2>, StagedTile<512, 3, 256>>(p, gpu);
  } else {
    choose_strategy<AlignedTile<256, 16, 16 / sizeof(T)>, StagedTile<512, 3, 256>>(p, gpu);
  }
}

}  // namespace

KSTUDY_VARIANT(transpose, tuned, launch, "Aligned 16-byte accesses on both sides, for any shape");

}  // namespace tuned_transpose
