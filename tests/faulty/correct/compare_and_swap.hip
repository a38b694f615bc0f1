// Every thread retries on one word until its own update lands.
//
// case: reduction --shape 180 --values ones
// emulator: passes
// gpu: passes
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int* word = reinterpret_cast<int*>(out);
  int seen = 0;
  int assumed = 0;
  do {
    assumed = seen;
    seen = atomicCAS(word, assumed, __float_as_int(__int_as_float(assumed) + in[i]));
  } while (seen != assumed);
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof *p.out));
  sum<<<p.count / 256 + 1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, compare_and_swap, launch, "An add built from atomicCAS");
