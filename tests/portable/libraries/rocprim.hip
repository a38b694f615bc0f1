// rocPRIM's sort and scan, each over several blocks.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstring>  // rocPRIM 5.3 uses this and the next without including them
#include <iostream>
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_scan.hpp>
#include <vector>

// Called without storage, rocPRIM only says how much it needs.
template <class Call>
void with_storage(Call call) {
  std::size_t bytes = 0;
  void* storage = nullptr;
  (void)call(storage, bytes);
  (void)hipMalloc(&storage, bytes);
  (void)call(storage, bytes);
  (void)hipFree(storage);
}

int main() {
  const int count = 10007;  // a prime, so that the multiples below are a permutation
  std::vector<int> host(count);
  for (int i = 0; i < count; ++i) host[i] = i * 4099 % count;
  int* numbers = nullptr;
  (void)hipMalloc(&numbers, sizeof(int) * 2 * count);
  (void)hipMemcpy(numbers, host.data(), count * sizeof(int), hipMemcpyHostToDevice);
  int* sorted = numbers + count;

  with_storage([&](void* storage, std::size_t& bytes) {
    return rocprim::radix_sort_keys(storage, bytes, numbers, sorted, count);
  });
  with_storage([&](void* storage, std::size_t& bytes) {
    return rocprim::inclusive_scan(storage, bytes, sorted, numbers, count, rocprim::plus<int>());
  });
  (void)hipMemcpy(host.data(), numbers, count * sizeof(int), hipMemcpyDeviceToHost);
  (void)hipFree(numbers);

  int right = 0;
  for (int i = 0; i < count; ++i) right += host[i] == i * (i + 1) / 2;
  std::printf("%d sums are right\n", right);
}
