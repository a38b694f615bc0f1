// Passes the number of elements where the launch wants bytes. A GPU rounds the size up, which may
// hide it.
//
// case: reduction --shape 180 --values ones
// emulator: out_of_bounds; maybe wrong_result
// gpu: passes; maybe crash wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(float* out, const float* in, unsigned count) {
  extern __shared__ float partial[];
  float mine = 0;
  for (unsigned i = threadIdx.x; i < count; i += 32) mine += in[i];
  partial[threadIdx.x] = mine;
  // ^ out_of_bounds block.x=0 thread.x=8..31
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int t = 1; t < 32; ++t) mine += partial[t];
  // ^ maybe out_of_bounds block.x=0 thread.x=0
  *out = mine;
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu&) {
  sum<<<1, 32, 32>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(reduction, dynamic_shared_in_elements, launch,
               "Asks for elements, not bytes, of shared memory");
