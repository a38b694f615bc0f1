// vectorized in one launch. Each block leaves its result in memory and draws a ticket, and the
// block with the last ticket reduces the results. It takes them in the order of the blocks'
// numbers, so a float sum has the same bits every time.
#include <kstudy/reduction.hpp>

#include "reduce_block.hpp"
#include "vector_loads.hpp"

namespace {

using rungs::block_size;
constexpr unsigned most_blocks = 1024;  // about 2,048 threads for each of an H100's compute units

// `partials` is volatile so that no block reads it from a cache of its own.
template <class A, class Op, class Out, class In>
__global__ void __launch_bounds__(block_size)
    reduce_all(Out* out, const In* in, std::size_t count, volatile A* partials, unsigned* tickets) {
  __shared__ bool is_last;
  A value = rungs::reduce_block<Op>(rungs::reduce_share<A, Op>(in, count));
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = value;
    __threadfence();  // whoever sees this ticket drawn sees the result
    is_last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1;  // wraps to 0 for the next launch
    __threadfence();  // and the other results are read only after their tickets
  }
  __syncthreads();  // is_last is written, and reduce_block's shared memory is free again
  if (!is_last) return;

  value = Op::template identity<A>;
  for (unsigned i = threadIdx.x; i < gridDim.x; i += block_size) {
    value = Op{}(value, A(partials[i]));
  }
  value = rungs::reduce_block<Op>(value);
  if (threadIdx.x == 0) *out = Out(value);
}

template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>& p, kstudy::Gpu& gpu) {
  using A = kstudy::Accumulator<T, Op>;
  const unsigned blocks = kstudy::capped_grid(
      kstudy::ceil_div(p.count, block_size * rungs::Vector<T>::width), most_blocks);
  A* const partials = gpu.scratch<A>(blocks);
  auto* const tickets = gpu.scratch<unsigned>(1);
  reduce_all<A, Op><<<blocks, block_size, 0, gpu.stream>>>(p.out, p.in, p.count, partials, tickets);
}

}  // namespace

KSTUDY_VARIANT(reduction, single_pass, launch, "One launch, in which the last block finishes",
               kstudy::with_bf16);
