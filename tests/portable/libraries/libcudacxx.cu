// libcu++'s atomics and pipeline, which are inline PTX.
#include <cstdio>
#include <cuda/atomic>
#include <cuda/pipeline>

__global__ void sum(const int* numbers, int* total) {
  __shared__ int staged[128];
  auto pipeline = cuda::make_pipeline();
  pipeline.producer_acquire();
  cuda::memcpy_async(staged + threadIdx.x, numbers + threadIdx.x, sizeof(int), pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  cuda::atomic_ref<int, cuda::thread_scope_device>(*total).fetch_add(staged[threadIdx.x]);
}

int main() {
  int host[129] = {};
  for (int i = 0; i < 128; ++i) host[i] = i;
  int* numbers = nullptr;
  cudaMalloc(&numbers, sizeof host);
  cudaMemcpy(numbers, host, sizeof host, cudaMemcpyHostToDevice);
  sum<<<2, 128>>>(numbers, numbers + 128);
  cudaMemcpy(host, numbers, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(numbers);
  std::printf("the total is %d\n", host[128]);
}
