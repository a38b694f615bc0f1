// Four threads store to each 32-bit word, a byte each, in shared and in global memory.
//
// case: transpose --shape 2x5
// emulator: passes
// gpu: passes
#include <kstudy/transpose.hpp>

namespace {

__global__ void by_bytes(unsigned char* out, const unsigned char* in, unsigned rows,
                         unsigned cols) {
  __shared__ unsigned char staged[4];
  const unsigned i = blockIdx.x;
  const unsigned byte = threadIdx.x;
  staged[byte] = in[4 * i + byte];
  __syncthreads();
  out[4 * (i % cols * rows + i / cols) + 3 - byte] = staged[3 - byte];
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  by_bytes<<<p.rows * p.cols, 4>>>(reinterpret_cast<unsigned char*>(p.out),
                                   reinterpret_cast<const unsigned char*>(p.in), p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, neighbouring_bytes, launch,
               "Threads write neighbouring bytes of one word");
