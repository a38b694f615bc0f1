// A barrier made by hand, for a grid that fits any real GPU. The program never asks what fits.
#include "expect.h"

__global__ void meet(unsigned* arrived) {
  if (threadIdx.x != 0) return;
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) < gridDim.x) {
  }
}

int main() {
  unsigned* arrived = nullptr;
  OK(cudaMalloc(&arrived, sizeof *arrived));
  OK(cudaMemset(arrived, 0, sizeof *arrived));
  meet<<<32, 512>>>(arrived);
  OK(cudaDeviceSynchronize());
  OK(cudaFree(arrived));
}
