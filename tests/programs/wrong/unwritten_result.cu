// The grid is rounded down, so the host receives a tail that nothing wrote.
#include <cstdio>

__global__ void fill(float* values) { values[blockIdx.x * 32 + threadIdx.x] = 1; }

int main() {
  float host[100];
  float* values = nullptr;
  cudaMalloc(&values, sizeof host);
  fill<<<100 / 32, 32>>>(values);
  cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);  // uninitialized_read: cudaMemcpy
  cudaFree(values);
  std::puts("went on");
}
