// The usual early return, in a kernel with a barrier. Today's GPUs let it pass; the language does
// not.
//
// case: reduction --shape 180 --values ones
// emulator: divergent_barrier
// gpu: passes
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  __shared__ float staged[256];
  const unsigned t = threadIdx.x;
  if (t >= count) return;
  staged[t] = in[t];
  __syncthreads();
  // ^ divergent_barrier block.x=0 thread.x=0..255
  atomicAdd(out, staged[count - 1 - t]);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, return_before_barrier, launch,
               "Threads past the count return before a barrier");
