// A reduction in one launch, whatever its size. Small inputs take as long as their chain of trips
// to memory, so it is kept short; large ones are read once, in order, in 16-byte vectors.
// docs/performance.md has the measurements.
#include "tuned/block.hpp"
#ifdef KSTUDY_BACKEND_NVIDIA
#include "tuned/collector.hpp"
#else
#include "tuned/last_block.hpp"
#endif

namespace tuned_reduction {
namespace {

template <unsigned Threads, unsigned Items, class T, class Op>
void choose_strategy(const kstudy::Reduction<T, Op>& p, kstudy::Gpu& gpu) {
  const Input<T> input = split(p.in, p.count);
  if (input.vector_count <= Threads * Items) {
    launch_one_block<Op, Threads, Items>(p.out, input, gpu);
  } else {
    launch_many_blocks<Op, Threads, Items>(p.out, input, gpu);
  }
}

// A block loads 64 KiB at a time. On an H100 none of the configurations below did better than tie
// at 2^20 or 2^30, and those with less lose up to 13% at 2^30. With 16 KiB a block the results come
// too fast to combine.
template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>& p, kstudy::Gpu& gpu) {
  choose_strategy<512, 8>(p, gpu);
}

template <unsigned Threads, unsigned Items>
void launch_f32(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu& gpu) {
  choose_strategy<Threads, Items>(p, gpu);
}

}  // namespace

KSTUDY_VARIANT(reduction, tuned, launch,
               "One launch, 16-byte loads, results joined in a fixed order");

KSTUDY_CONFIGURATION(reduction, tuned, "block=256,items=4", launch_f32<256, 4>);
KSTUDY_CONFIGURATION(reduction, tuned, "block=256,items=8", launch_f32<256, 8>);
KSTUDY_CONFIGURATION(reduction, tuned, "block=512,items=4", launch_f32<512, 4>);
KSTUDY_CONFIGURATION(reduction, tuned, "block=1024,items=2", launch_f32<1024, 2>);
KSTUDY_CONFIGURATION(reduction, tuned, "block=1024,items=4", launch_f32<1024, 4>);

}  // namespace tuned_reduction
