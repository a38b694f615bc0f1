// The loop starts from a plain read of the word that others swap. A stale value only costs a retry.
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
  int seen = *word;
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

KSTUDY_VARIANT(reduction, swap_from_a_read, launch, "An atomicCAS loop seeded by a read");
