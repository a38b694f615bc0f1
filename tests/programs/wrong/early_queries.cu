// A query is no wait, and an event has no time until the host has waited for it.
#include <cstdio>

__global__ void answer(int* result) { *result = 42; }

int main() {
  int* managed = nullptr;
  cudaMallocManaged(&managed, sizeof(int));
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  answer<<<1, 1>>>(managed);
  cudaEventRecord(stop);
  float time = 0;
  cudaEventElapsedTime(&time, start, stop);  // launch_error: has not waited for
  cudaStreamQuery(nullptr);
  int result = *managed;  // race: the host has not synchronised

  answer<<<1, 1>>>(managed);
  while (cudaStreamQuery(nullptr) == cudaErrorNotReady) ++result;
  if (*managed == 42) std::puts("went on");
  cudaFree(managed);
}
