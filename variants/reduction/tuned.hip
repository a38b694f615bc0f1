// The library's reduction: one launch, whatever the size. Its kernels are in
// include/kstudy/ops/reduce/flat/, and docs/performance.md has the measurements.
#include <kstudy/ops/reduce.hpp>
#include <kstudy/reduction.hpp>

namespace {

using kstudy::ops::Workspace;

Workspace workspace_in_scratch(kstudy::Gpu& gpu) {
  return {gpu.scratch<std::byte>(Workspace::bytes(gpu.compute_units)), gpu.compute_units};
}

template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>& p, kstudy::Gpu& gpu) {
  Workspace workspace = workspace_in_scratch(gpu);
  kstudy::check(kstudy::ops::reduce(Op{}, p.out, p.in, p.count, workspace, gpu.stream));
}

template <unsigned Threads, unsigned Items>
void launch_f32(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu& gpu) {
  kstudy::check(kstudy::ops::detail::reduction::reduce_flat<kstudy::Sum, Threads, Items>(
      p.out, p.in, p.count, workspace_in_scratch(gpu).scratch(), gpu.stream));
}

}  // namespace

KSTUDY_VARIANT(reduction, tuned, launch,
               "One launch, 16-byte loads, results joined in a fixed order", kstudy::with_bf16);

KSTUDY_CONFIGURATION(reduction, tuned, "block=256,items=4", launch_f32<256, 4>);
KSTUDY_CONFIGURATION(reduction, tuned, "block=256,items=8", launch_f32<256, 8>);
KSTUDY_CONFIGURATION(reduction, tuned, "block=512,items=4", launch_f32<512, 4>);
KSTUDY_CONFIGURATION(reduction, tuned, "block=1024,items=2", launch_f32<1024, 2>);
KSTUDY_CONFIGURATION(reduction, tuned, "block=1024,items=4", launch_f32<1024, 4>);
