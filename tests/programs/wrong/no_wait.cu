// The host reads results that it has not waited for.
#include <cstdio>
#include <cstring>

__global__ void answer(int* result) { *result = 42; }

int main() {
  int* managed = nullptr;
  int* pinned = nullptr;
  cudaMallocManaged(&managed, sizeof(int));
  cudaMallocHost(&pinned, sizeof(int));
  answer<<<1, 1>>>(managed);
  int result = *managed;  // race: the host has not synchronised
  cudaMemcpyAsync(pinned, managed, sizeof(int), cudaMemcpyDefault);
  std::memcpy(&result, pinned, sizeof result);  // race: cudaMemcpyAsync
  cudaFree(managed);
  cudaFreeHost(pinned);
  std::puts("went on");
}
