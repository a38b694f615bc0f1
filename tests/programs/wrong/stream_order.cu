// A buffer is used on one stream, and allocated and freed on another that it does not wait for.
#include <cstdio>

__global__ void clear(int* values) {
  values[threadIdx.x] = 0;  // race: cudaMallocAsync
}

int main() {
  cudaStream_t owner, other;
  cudaStreamCreate(&owner);
  cudaStreamCreate(&other);
  int* values = nullptr;
  cudaMallocAsync(&values, 32 * sizeof(int), owner);
  clear<<<1, 32, 0, other>>>(values);
  cudaFreeAsync(values, owner);  // race: cudaFreeAsync
  std::puts("went on");
}
