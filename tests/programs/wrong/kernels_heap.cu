#include <cstdio>

__global__ void make(int** out) { *out = new int(1); }

int main() {
  int** out;
  int value;
  cudaMallocManaged(&out, sizeof *out);
  make<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  cudaMemcpy(&value, *out, sizeof value, cudaMemcpyDefault);  // launch_error: only kernels can
  printf("went on\n");
}
