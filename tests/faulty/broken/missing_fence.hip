// A block counts itself finished with no fence after its store, so the last block may see the count
// before the value.
//
// case: reduction --shape 1000 --values exact
// emulator: race
// gpu: passes; maybe wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count, volatile float* partial,
                    unsigned* finished) {
  float mine = 0;
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) mine += in[i];
  partial[blockIdx.x] = mine;
  // ^ race block.x=0..3 thread.x=0
  if (atomicInc(finished, gridDim.x - 1) != gridDim.x - 1) return;
  float total = 0;
  for (unsigned block = 0; block < gridDim.x; ++block) total += partial[block];
  // ^ race block.x=0..3 thread.x=0
  *out = total;
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu& gpu) {
  float* partial = gpu.scratch<float>(4);
  unsigned* finished = gpu.scratch<unsigned>(1);
  sum<<<4, 1>>>(p.out, p.in, p.count, partial, finished);
}

}  // namespace

KSTUDY_VARIANT(reduction, missing_fence, launch, "The last block finishes without a fence");
