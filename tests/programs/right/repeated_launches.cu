// A benchmark's loop, whose launches need not all be run, and then the same launch on other data.
#include <vector>

#include "expect.h"

constexpr int threads = 1 << 19;

__global__ void add(int* sums, const int* step) {
  sums[blockIdx.x * blockDim.x + threadIdx.x] += *step;
}

int main() {
  int* sums = nullptr;
  int* step = nullptr;
  OK(cudaMalloc(&sums, threads * sizeof(int)));
  OK(cudaMalloc(&step, sizeof(int)));
  std::vector<int> host(threads);
  for (const int value : {1, 1, 1, 1, 1, 1, 2, 1}) {
    OK(cudaMemcpy(step, &value, sizeof value, cudaMemcpyHostToDevice));
    OK(cudaMemset(sums, 0, threads * sizeof(int)));
    add<<<threads / 256, 256>>>(sums, step);
    OK(cudaMemcpy(host.data(), sums, threads * sizeof(int), cudaMemcpyDeviceToHost));
    EXPECT(host.front() == value && host.back() == value);
  }
  for (int i = 0; i < 3; ++i) add<<<threads / 256, 256>>>(sums, step);
  OK(cudaMemcpy(host.data(), sums, threads * sizeof(int), cudaMemcpyDeviceToHost));
  EXPECT(host.front() == 4 && host.back() == 4);
  OK(cudaFree(sums));
  OK(cudaFree(step));
}
