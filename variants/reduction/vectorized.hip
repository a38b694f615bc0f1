// Each load brings 16 bytes (see vector_loads.hpp), and the grid is no larger than fills the
// device. A thread folds many vectors before it pays for the shuffles, and two passes are enough.
#include <kstudy/reduction.hpp>

#include "reduce_block.hpp"
#include "vector_loads.hpp"

namespace {

using rungs::block_size;
constexpr unsigned most_blocks = 1024;  // about 2,048 threads for each of an H100's compute units

template <class A, class Op, class Out, class In>
__global__ void __launch_bounds__(block_size)
    reduce_blocks(Out* out, const In* in, std::size_t count) {
  const A value = rungs::reduce_block<Op>(rungs::reduce_share<A, Op>(in, count));
  if (threadIdx.x == 0) out[blockIdx.x] = Out(value);
}

template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>& p, kstudy::Gpu& gpu) {
  using A = kstudy::Accumulator<T, Op>;
  const unsigned blocks = kstudy::capped_grid(
      kstudy::ceil_div(p.count, block_size * rungs::Vector<T>::width), most_blocks);
  if (blocks == 1) {
    reduce_blocks<A, Op><<<1, block_size, 0, gpu.stream>>>(p.out, p.in, p.count);
  } else {
    A* const partials = gpu.scratch<A>(blocks);
    reduce_blocks<A, Op><<<blocks, block_size, 0, gpu.stream>>>(partials, p.in, p.count);
    reduce_blocks<A, Op><<<1, block_size, 0, gpu.stream>>>(p.out, partials, blocks);
  }
}

}  // namespace

KSTUDY_VARIANT(reduction, vectorized, launch, "Loads of 16 bytes, on a grid that fills the device",
               kstudy::with_bf16);
