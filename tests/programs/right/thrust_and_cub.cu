// The installed Thrust and CUB: a sort, and a scan whose blocks look back at each other.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/sort.h>

#include <cub/device/device_scan.cuh>

#include "expect.h"

int main() {
  constexpr int count = 20011;  // a prime, so that the keys are a permutation
  thrust::host_vector<int> host(count);
  for (int i = 0; i < count; ++i) host[i] = i * 7919 % count;
  thrust::device_vector<int> keys = host;
  thrust::sort(keys.begin(), keys.end());

  thrust::device_vector<int> sums(count);
  std::size_t bytes = 0;
  OK(cub::DeviceScan::InclusiveSum(nullptr, bytes, keys.begin(), sums.begin(), count));
  void* scratch = nullptr;
  OK(cudaMalloc(&scratch, bytes));
  OK(cub::DeviceScan::InclusiveSum(scratch, bytes, keys.begin(), sums.begin(), count));
  host = sums;
  for (int i = 0; i < count; ++i) EXPECT(host[i] == i * (i + 1) / 2);
  OK(cudaFree(scratch));
}
