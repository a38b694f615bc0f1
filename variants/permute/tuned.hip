// The library's permute: it merges axes, and gives each block a box with long rows in the input and
// long runs in the output. Its strategies are in include/kstudy/ops/permute/.
#include <kstudy/ops/permute.hpp>
#include <kstudy/permute.hpp>

#include <span>

namespace {

template <class T>
void launch(const kstudy::Permute<T>& p, kstudy::Gpu& gpu) {
  const std::span shape(p.shape, p.rank);
  kstudy::check(kstudy::ops::permute(p.out, p.in, shape, std::span(p.axes, p.rank), gpu.stream));
}

}  // namespace

KSTUDY_VARIANT(permute, tuned, launch, "Wide, aligned accesses on both sides, for any axes");
