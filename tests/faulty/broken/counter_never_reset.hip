// The last block is found by a counter that nothing resets, so from the second launch on no block
// is the last.
//
// case: reduction --shape 1000 --values exact
// emulator: unwritten_output
// gpu: unwritten_output
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count, volatile float* partial,
                    unsigned* finished) {
  float mine = 0;
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) mine += in[i];
  partial[blockIdx.x] = mine;
  __threadfence();
  if (atomicAdd(finished, 1U) != gridDim.x - 1) return;
  __threadfence();
  float total = 0;
  for (unsigned block = 0; block < gridDim.x; ++block) total += partial[block];
  *out = total;
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu& gpu) {
  float* partial = gpu.scratch<float>(4);
  unsigned* finished = gpu.scratch<unsigned>(1);
  sum<<<4, 1>>>(p.out, p.in, p.count, partial, finished);
}

}  // namespace

KSTUDY_VARIANT(reduction, counter_never_reset, launch, "Right once: its counter is never reset");
