// A wait does not return the error of a launch that never started.
#include <cstdio>

__global__ void nothing() {}

int main() {
  nothing<<<1, 2048>>>();          // launch_error: a block of 2048 threads
  nothing<<<1, 1, 64 * 1024>>>();  // launch_error: cudaFuncSetAttribute
  if (cudaDeviceSynchronize() == cudaSuccess) std::puts("went on");
}
