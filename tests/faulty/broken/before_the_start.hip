// Counts from 1, as in Fortran, in the loop but not in the index: it reads in[-1] and skips the
// last element.
//
// case: reduction --shape 1000 --values exact
// emulator: out_of_bounds; maybe wrong_result
// gpu: wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(out, in[i - 1]);
  // ^ out_of_bounds block.x=0 thread.x=0
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<p.count / 256 + 1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, before_the_start, launch, "Reads before the input");
