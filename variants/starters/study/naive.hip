// One thread an element. Neighbouring lanes take neighbouring elements, so every access coalesces.
#include "starter.hpp"

namespace {

constexpr unsigned block_size = 256;

__global__ void compute(Problem p) {
  const std::size_t first = std::size_t{blockIdx.x} * block_size + threadIdx.x;
  for (std::size_t i = first; i < p.count; i += std::size_t{gridDim.x} * block_size) {
    p.sum[i] = p.a[i] + p.b[i];
    p.product[i] = p.a[i] * p.b[i];
  }
}

void launch(const Problem& p, kstudy::Gpu& gpu) {
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(p.count, block_size));
  compute<<<blocks, block_size, 0, gpu.stream>>>(p);
}

}  // namespace

KSTUDY_VARIANT(starter, naive, launch, "One thread an element");
