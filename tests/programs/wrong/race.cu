// A missing barrier, in a kernel that is launched three times.
#include <cstdio>

__global__ void reverse(int* values) {
  __shared__ int tile[64];
  tile[threadIdx.x] = values[threadIdx.x];  // race: shared `tile`
  values[threadIdx.x] = tile[63 - threadIdx.x];
}

int main() {
  int* values = nullptr;
  cudaMalloc(&values, 64 * sizeof(int));
  for (int i = 0; i < 3; ++i) {
    cudaMemset(values, 0, 64 * sizeof(int));
    reverse<<<1, 64>>>(values);
  }
  cudaFree(values);
  std::puts("went on");
}
