// Only the threads that add reach the barrier inside the loop.
//
// case: reduction --shape 180 --values ones
// emulator: divergent_barrier
// gpu: passes; maybe wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  __shared__ float partial[256];
  const unsigned t = threadIdx.x;
  partial[t] = t < count ? in[t] : 0;
  __syncthreads();
  for (unsigned step = 128; step > 0; step /= 2) {
    if (t < step) {
      partial[t] += partial[t + step];
      __syncthreads();
      // ^ divergent_barrier block.x=0 thread.x=0..255
    }
  }
  if (t == 0) *out = partial[0];
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  sum<<<1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, barrier_in_a_branch, launch, "A barrier inside the tree's branch");
