// libcu++'s pipeline for a whole block, whose last thread to leave ends its barriers.
#include <cooperative_groups.h>

#include <cuda/pipeline>

#include "expect.h"

__global__ void sum_rows(const int* in, int* out, int rows) {
  __shared__ int stages[2][64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int row = 0, fetched = 0; row < rows; ++row) {
    for (; fetched < rows && fetched < row + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, stages[fetched % 2], in + fetched * 64, sizeof stages[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sum += stages[row % 2][63 - threadIdx.x];
    pipeline.consumer_release();
  }
  out[threadIdx.x] = sum;
}

int main() {
  int values[5 * 64];
  for (int i = 0; i < 5 * 64; ++i) values[i] = i;
  int* in;
  cudaMalloc(&in, sizeof values + 64 * sizeof(int));
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  sum_rows<<<1, 64>>>(in, in + 5 * 64, 5);
  cudaMemcpy(values, in + 5 * 64, 64 * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i < 64; ++i) EXPECT(values[i] == 5 * (63 - i) + 640);
  cudaFree(in);
}
