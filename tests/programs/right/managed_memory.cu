// Managed memory and variables, which the host fills by a loop and by a library call.
#include "expect.h"

__managed__ int total = 5;

__global__ void sum(const int* numbers, const char* digits) {
  atomicAdd_system(&total, numbers[threadIdx.x] + digits[threadIdx.x] - '0');
}

int main() {
  int* numbers = nullptr;
  char* digits = nullptr;
  OK(cudaMallocManaged(&numbers, 4 * sizeof(int)));
  OK(cudaMallocManaged(&digits, 5));
  for (int i = 0; i < 4; ++i) numbers[i] = 100;
  std::snprintf(digits, 5, "%d", 1234);
  total += 1;
  sum<<<1, 4>>>(numbers, digits);
  // The host may add to it meanwhile, by a compare-and-swap that starts from a plain read.
  for (int guess = total; !__sync_bool_compare_and_swap(&total, guess, guess + 1000);)
    guess = total;
  OK(cudaDeviceSynchronize());
  EXPECT(total == 1416);
  OK(cudaFree(numbers));
  OK(cudaFree(digits));
}
