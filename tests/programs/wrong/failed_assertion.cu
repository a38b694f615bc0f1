// The next wait returns the error, as on a GPU.
#include <cassert>
#include <cstdio>

__global__ void require_small(unsigned limit) {
  assert(threadIdx.x < limit);  // crash: threadIdx.x < limit
}

int main() {
  require_small<<<1, 8>>>(7);
  if (cudaDeviceSynchronize() == cudaErrorAssert) std::puts("went on");
}
