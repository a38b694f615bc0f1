// A buffer that is used and freed again after its end.
#include <cstdio>

__global__ void clear(int* values) {
  values[threadIdx.x] = 0;  // out_of_bounds: which has been freed
}

int main() {
  int host = 0;
  int* values = nullptr;
  cudaMalloc(&values, 32 * sizeof(int));
  cudaFree(values);
  clear<<<1, 32>>>(values);
  cudaMemcpy(&host, values, 4, cudaMemcpyDeviceToHost);  // out_of_bounds: which has been freed
  if (cudaFree(values) != cudaSuccess) host = 1;         // launch_error: freed already
  std::puts("went on");
}
