// A shared variable whose type has a constructor, which nvcc does not run.
#include "expect.h"

struct Pair {
  int key = -1;
  int value = -1;
};

__global__ void swap_halves(int* result) {
  __shared__ Pair pairs[2][32];
  pairs[threadIdx.y][threadIdx.x] = {int(threadIdx.y), int(threadIdx.x)};
  __syncthreads();
  const Pair other = pairs[1 - threadIdx.y][threadIdx.x];
  if (threadIdx.y == 0 && threadIdx.x == 7) *result = 100 * other.key + other.value;
}

int main() {
  int* result = nullptr;
  OK(cudaMallocHost(&result, sizeof(int)));
  swap_halves<<<1, dim3(32, 2)>>>(result);
  OK(cudaDeviceSynchronize());
  EXPECT(*result == 107);
  OK(cudaFreeHost(result));
}
