// Copies a 64-bit count into a 32-bit symbol and ignores the error, so the kernel sees no elements.
//
// case: reduction --shape 1000 --values exact
// emulator: launch_error
// gpu: launch_error
#include <kstudy/reduction.hpp>

// Not in the unnamed namespace, where hipcc 5.2 loses a device variable.
static __device__ unsigned count;

namespace {

__global__ void sum(float* out, const float* in) {
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) atomicAdd(out, in[i]);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  (void)hipMemcpyToSymbol(HIP_SYMBOL(count), &p.count, sizeof p.count);
  (void)hipMemsetAsync(p.out, 0, sizeof *p.out);
  sum<<<1, 256>>>(p.out, p.in);
}

}  // namespace

KSTUDY_VARIANT(reduction, symbol_copy_fails, launch, "Ignores a failed copy to a symbol");
