// One thread an output, which reads all its terms. Loads coalesce only if the innermost axis is
// kept, and a few long reductions leave most of the device idle.
#include <kstudy/axis_reduction.hpp>

namespace {

constexpr unsigned block_size = 256;

template <class T, class Op>
__global__ void thread_per_output(kstudy::Reduced<T, Op>* out, const T* in, kstudy::AxisSet kept,
                                  kstudy::AxisSet reduced) {
  using A = kstudy::Accumulator<T, Op>;
  // A running float total stops growing at 2^24 times its terms, so a long sum goes on in double.
  using Total = std::conditional_t<std::is_same_v<A, float>, double, A>;
  const std::size_t first = blockIdx.x * block_size + threadIdx.x;
  for (std::size_t i = first; i < kept.count; i += gridDim.x * block_size) {
    const T* const terms = in + kept.offset(i);
    Total total = Op::template identity<A>;
    for (std::size_t j = 0; j < reduced.count; ++j) {
      total = Op{}(total, Total(kstudy::as_term<Op>(terms[reduced.offset(j)], j)));
    }
    out[i] = kstudy::as_result<T, Op>(total);
  }
}

template <class T, class Op>
void launch(const kstudy::AxisReduction<T, Op>& p, kstudy::Gpu& gpu) {
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(p.kept().count, block_size));
  thread_per_output<T, Op>
      <<<blocks, block_size, 0, gpu.stream>>>(p.out, p.in, p.kept(), p.reduced());
}

}  // namespace

KSTUDY_VARIANT(axis_reduction, naive, launch, "One thread an output");
