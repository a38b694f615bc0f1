// CUB's scan and Thrust's sort, each over several blocks.
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <cstdio>
#include <cub/device/device_scan.cuh>
#include <vector>

int main() {
  const int count = 10007;  // a prime, so that the multiples below are a permutation
  std::vector<int> host(count);
  for (int i = 0; i < count; ++i) host[i] = i * 4099 % count;
  thrust::device_vector<int> numbers(host.begin(), host.end());
  thrust::sort(numbers.begin(), numbers.end());

  int* sorted = numbers.data().get();
  std::size_t bytes = 0;
  void* storage = nullptr;
  cub::DeviceScan::InclusiveSum(storage, bytes, sorted, sorted, count);
  cudaMalloc(&storage, bytes);
  cub::DeviceScan::InclusiveSum(storage, bytes, sorted, sorted, count);
  cudaMemcpy(host.data(), sorted, count * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(storage);

  int right = 0;
  for (int i = 0; i < count; ++i) right += host[i] == i * (i + 1) / 2;
  std::printf("%d sums are right\n", right);
}
