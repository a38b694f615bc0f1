// A group of lanes an output, joined by shuffles. Where the innermost axis is reduced, neighbouring
// lanes now read neighbouring elements. A few long reductions still leave most of the device idle.
#include <kstudy/axis_reduction.hpp>

#include <bit>

namespace {

constexpr unsigned block_size = 256;

// `lanes` is a power of two, and at most a wave.
template <class T, class Op>
__global__ void __launch_bounds__(block_size)
    lanes_per_output(kstudy::Reduced<T, Op>* out, const T* in, kstudy::AxisSet kept,
                     kstudy::AxisSet reduced, unsigned lanes) {
  using A = kstudy::Accumulator<T, Op>;
  // A running float total stops growing at 2^24 times its terms, so a long sum goes on in double.
  using Total = std::conditional_t<std::is_same_v<A, float>, double, A>;
  const unsigned lane = threadIdx.x % lanes;
  const unsigned per_block = block_size / lanes;

  // The whole block takes each turn of this loop, since every lane must join the shuffles.
  for (std::size_t first = blockIdx.x * per_block; first < kept.count;
       first += gridDim.x * per_block) {
    const std::size_t i = first + threadIdx.x / lanes;
    Total total = Op::template identity<A>;
    if (i < kept.count) {
      const T* const terms = in + kept.offset(i);
      for (std::size_t j = lane; j < reduced.count; j += lanes) {
        total = Op{}(total, Total(kstudy::as_term<Op>(terms[reduced.offset(j)], j)));
      }
    }
    for (unsigned half = lanes / 2; half > 0; half /= 2) {
      total = Op{}(total, kstudy::shuffle_xor(total, half));
    }
    if (i < kept.count && lane == 0) out[i] = kstudy::as_result<T, Op>(total);
  }
}

template <class T, class Op>
void launch(const kstudy::AxisReduction<T, Op>& p, kstudy::Gpu& gpu) {
  const kstudy::AxisSet kept = p.kept();
  const kstudy::AxisSet reduced = p.reduced();
  const unsigned lanes = std::bit_floor(std::clamp<std::size_t>(reduced.count, 1, gpu.wave_size));
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(kept.count, block_size / lanes));
  lanes_per_output<T, Op><<<blocks, block_size, 0, gpu.stream>>>(p.out, p.in, kept, reduced, lanes);
}

}  // namespace

KSTUDY_VARIANT(axis_reduction, shuffle, launch, "Up to a wave an output, joined by shuffles");
