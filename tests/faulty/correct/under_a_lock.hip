// A plain `+=` on the result, inside a lock made of atomicCAS and fences.
//
// case: reduction --shape 1000 --values exact
// emulator: passes
// gpu: passes
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(volatile float* out, const float* in, unsigned count, int* lock) {
  float mine = 0;
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) mine += in[i];
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *out = *out + mine;
  __threadfence();
  atomicExch(lock, 0);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu& gpu) {
  int* lock = gpu.scratch<int>(1);
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<4, 1>>>(p.out, p.in, p.count, lock);
}

}  // namespace

KSTUDY_VARIANT(reduction, under_a_lock, launch, "Blocks add under a spin lock");
