// Takes shared memory to start at zero. It holds whatever the last kernel left.
//
// case: reduction --shape 180 --values ones
// emulator: uninitialized_read; maybe wrong_result
// gpu: passes; maybe wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  __shared__ float partial[64];
  for (unsigned i = threadIdx.x; i < count; i += 64) partial[threadIdx.x] += in[i];
  // ^ uninitialized_read block.x=0 thread.x=0..63
  __syncthreads();
  atomicAdd(out, partial[63 - threadIdx.x]);
  // ^ uninitialized_read
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<1, 64>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, shared_never_cleared, launch,
               "Adds to shared memory that nothing cleared");
