// The library's reduction: every shape is read in whole vectors, and reduced in registers or in
// shared memory. include/kstudy/ops/reduce/axes.hpp picks one of its two kernels.
#include <kstudy/axis_reduction.hpp>
#include <kstudy/ops/reduce.hpp>

#include <span>

namespace {

template <class T, class Op>
void launch(const kstudy::AxisReduction<T, Op>& p, kstudy::Gpu& gpu) {
  using kstudy::ops::Workspace;
  Workspace workspace(gpu.scratch<std::byte>(Workspace::bytes(gpu.compute_units)),
                      gpu.compute_units);
  kstudy::check(kstudy::ops::reduce(Op{}, p.out, p.in, std::span(p.shape, p.rank),
                                    std::span(p.axes, p.axis_count), workspace, gpu.stream));
}

}  // namespace

KSTUDY_VARIANT(axis_reduction, tuned, launch,
               "Whole vectors for any axes, results joined in a fixed order");
