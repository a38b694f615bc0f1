// Every thread reaches a barrier, but not the same one.
//
// case: reduction --shape 180 --values ones
// emulator: divergent_barrier
// gpu: passes; maybe wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  __shared__ float staged[256];
  const unsigned t = threadIdx.x;
  if (t < count) {
    staged[t] = in[t];
    __syncthreads();
    // ^ maybe divergent_barrier block.x=0 thread.x=0..179
  } else {
    staged[t] = 0;
    __syncthreads();
    // ^ maybe divergent_barrier block.x=0 thread.x=180..255
  }
  atomicAdd(out, staged[255 - t]);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, barrier_in_each_branch, launch, "Each branch has a barrier of its own");
