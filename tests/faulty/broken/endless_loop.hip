// Counts down with an unsigned step that rounds up, so it stays at 1 for ever. It must not run on a
// GPU.
//
// case: reduction --shape 100 --values ones --timeout 2
// emulator: timeout
// gpu: not run
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  __shared__ float partial[256];
  const unsigned t = threadIdx.x;
  partial[t] = t < count ? in[t] : 0;
  for (unsigned left = count; left > 0; left = (left + 1) / 2) {
    __syncthreads();
    if (t < left / 2) partial[t] += partial[t + (left + 1) / 2];
  }
  if (t == 0) *out = partial[0];
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  sum<<<1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, endless_loop, launch, "Never ends");
