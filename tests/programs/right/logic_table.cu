// lop3 may take bits that nothing wrote, where its table makes them irrelevant.
#include "expect.h"

__global__ void merge(unsigned* out, const unsigned* unwritten) {
  asm("lop3.b32 %0, %1, %2, %3, 0xca;" : "=r"(*out) : "r"(~0U), "r"(0x1234), "r"(*unwritten));
}

int main() {
  unsigned* words = nullptr;
  unsigned result = 0;
  OK(cudaMalloc(&words, 2 * sizeof result));
  merge<<<1, 1>>>(words, words + 1);
  OK(cudaMemcpy(&result, words, sizeof result, cudaMemcpyDeviceToHost));
  EXPECT(result == 0x1234);
  OK(cudaFree(words));
}
