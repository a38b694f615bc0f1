// As in CUDA's sample: one thread fences and counts, and a barrier passes the order on to the rest
// of its block.
//
// case: reduction --shape 1000 --values exact
// emulator: passes
// gpu: passes
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count, volatile float* partial,
                    unsigned* finished) {
  __shared__ bool is_last;
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[i] = i < count ? in[i] : 0;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  float mine = 0;
  for (unsigned block = 0; block < gridDim.x; ++block)
    mine += partial[block * 64 + 63 - threadIdx.x];
  atomicAdd(out, mine);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu& gpu) {
  const unsigned blocks = p.count / 64 + 1;
  float* partial = gpu.scratch<float>(blocks * 64);
  unsigned* finished = gpu.scratch<unsigned>(1);
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<blocks, 64>>>(p.out, p.in, p.count, partial, finished);
}

}  // namespace

KSTUDY_VARIANT(reduction, last_block_together, launch, "The whole last block finishes the job");
