// Finds each block's share as block * count / blocks in 32 bits. From block 2048 on the product
// wraps, and the blocks add the first half again.
//
// case: reduction --shape 2097152 --values exact
// emulator: wrong_result
// gpu: wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  const unsigned begin = blockIdx.x * count / gridDim.x;
  const unsigned end = begin + count / gridDim.x;
  float mine = 0;
  for (unsigned i = begin + threadIdx.x; i < end; i += blockDim.x) mine += in[i];
  atomicAdd(out, mine);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<4096, 8>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, product_overflows, launch, "Splits the work in 32 bits");
