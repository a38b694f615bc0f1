// Every thread does a plain `+=` on the same shared word.
//
// case: reduction --shape 180 --values ones
// emulator: race; maybe wrong_result
// gpu: wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  if (threadIdx.x < count) total += in[threadIdx.x];
  // ^ race block.x=0 thread.x=0..179
  __syncthreads();
  if (threadIdx.x == 0) *out = total;
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  sum<<<1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, shared_add_not_atomic, launch,
               "Threads add to one shared word without an atomic");
