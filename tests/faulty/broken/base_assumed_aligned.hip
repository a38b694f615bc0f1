// Handles a count that is no multiple of four, but not a base that is one element off alignment.
//
// case: reduction --shape 1000 --values exact --offset 1
// emulator: misaligned
// gpu: crash
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count / 4) {
    const float4 four = reinterpret_cast<const float4*>(in)[i];
    // ^ misaligned block.x=0 thread.x=0..249
    atomicAdd(out, four.x + four.y + four.z + four.w);
  }
  if (i < count % 4) atomicAdd(out, in[count - 1 - i]);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<p.count / 1024 + 1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, base_assumed_aligned, launch, "Vector loads from any base");
