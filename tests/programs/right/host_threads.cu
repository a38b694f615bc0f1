// Host threads that launch at once, each on its own stream and with its own last error.
#include <thread>
#include <vector>

#include "expect.h"

__global__ void count(int* counter) { atomicAdd(counter, 1); }

void work(int threads) {
  int* counter = nullptr;
  int result = 0;
  OK(cudaMalloc(&counter, sizeof(int)));
  OK(cudaMemsetAsync(counter, 0, sizeof(int), cudaStreamPerThread));
  for (int i = 0; i < 50; ++i) count<<<1, threads, 0, cudaStreamPerThread>>>(counter);
  OK(cudaGetLastError());
  OK(cudaMemcpyAsync(&result, counter, sizeof(int), cudaMemcpyDeviceToHost, cudaStreamPerThread));
  OK(cudaStreamSynchronize(cudaStreamPerThread));
  EXPECT(result == 50 * threads);
  OK(cudaFree(counter));
}

int main() {
  EXPECT(cudaSetDevice(1000) == cudaErrorInvalidDevice);
  std::vector<std::thread> threads;
  for (int i = 1; i <= 4; ++i) threads.emplace_back(work, i);
  for (std::thread& thread : threads) thread.join();
  EXPECT(cudaGetLastError() == cudaErrorInvalidDevice);
}
