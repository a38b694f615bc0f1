// Has `<=` for `<`, so one thread stores just past the output. Its load happens to be in bounds.
//
// case: transpose --shape 2x5
// emulator: out_of_bounds
// gpu: out_of_bounds
#include <kstudy/transpose.hpp>

namespace {

__global__ void gather(float* out, const float* in, unsigned rows, unsigned cols) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > rows * cols) return;
  const float value = in[i % rows * cols + i / rows];
  out[i] = value;
  // ^ out_of_bounds block.x=0 thread.x=10
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  gather<<<p.rows * p.cols / 256 + 1, 256>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, one_past_the_end, launch, "Writes one element too many");
