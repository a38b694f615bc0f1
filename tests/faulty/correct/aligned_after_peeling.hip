// Reads single elements up to the first 16-byte boundary, then four at a time, then the tail.
//
// case: reduction --shape 1000 --values exact --offset 1
// emulator: passes
// gpu: passes
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned head =
      min(count, static_cast<unsigned>(-reinterpret_cast<std::uintptr_t>(in) % 16 / 4));
  const unsigned rest = count - head;
  if (i < head) atomicAdd(out, in[i]);
  if (i < rest / 4) {
    const float4 four = reinterpret_cast<const float4*>(in + head)[i];
    atomicAdd(out, four.x + four.y + four.z + four.w);
  }
  if (i < rest % 4) atomicAdd(out, in[count - 1 - i]);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<p.count / 1024 + 1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, aligned_after_peeling, launch, "Vector loads after a scalar head");
