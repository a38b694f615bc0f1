// Folds the input onto itself, as many tutorials do. The sum is right and the input is gone.
//
// case: reduction --shape 180 --values ones
// emulator: input_modified
// gpu: input_modified
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, float* in, unsigned count) {
  const unsigned t = threadIdx.x;
  for (unsigned step = 128; step > 0; step /= 2) {
    if (t < step && t + step < count) in[t] += in[t + step];
    __syncthreads();
  }
  if (t == 0) *out = in[0];
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  sum<<<1, 128>>>(p.out, const_cast<float*>(p.in), p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, reduces_in_place, launch, "Uses the input as its workspace");
