// Threads past the count store nothing, not 0, and the tree adds their cells all the same.
//
// case: reduction --shape 180 --values ones
// emulator: uninitialized_read; maybe wrong_result
// gpu: passes; maybe wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  __shared__ float partial[256];
  const unsigned t = threadIdx.x;
  if (t < count) partial[t] = in[t];
  for (unsigned step = 128; step > 0; step /= 2) {
    __syncthreads();
    if (t < step) partial[t] += partial[t + step];
    // ^ uninitialized_read block.x=0 thread.x=52..127
  }
  if (t == 0) *out = partial[0];
  // ^ uninitialized_read thread.x=0
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  sum<<<1, 256>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, tail_cells_unwritten, launch, "The tree reads cells past the count");
