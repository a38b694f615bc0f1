// A look-back scan that lacks its fence only where a predecessor has finished.
#include <cstdio>

constexpr int blocks = 4;
__device__ volatile int flags[blocks];
__device__ int sums[blocks], prefixes[blocks];

__global__ void scan() {
  const int block = blockIdx.x;
  sums[block] = 1;
  __threadfence();
  flags[block] = 1;
  int sum = 1;
  for (int before = block - 1; before >= 0; --before) {
    int flag = 0;
    while (flag == 0) flag = flags[before];
    if (flag == 2) {
      sum += prefixes[before];  // race: prefixes
      break;
    }
    __threadfence();
    sum += sums[before];
  }
  prefixes[block] = sum;
  __threadfence();
  flags[block] = 2;
}

int main() {
  scan<<<blocks, 1>>>();
  cudaDeviceSynchronize();
  std::puts("went on");
}
