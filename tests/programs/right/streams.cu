// Stream-ordered allocation, an event between two streams, and a callback that reads the result.
#include "expect.h"

__global__ void fill(int* values) { values[threadIdx.x] = threadIdx.x; }

int* pinned = nullptr;
int seen = 0;

int main() {
  cudaStream_t first, second;
  cudaEvent_t filled;
  OK(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
  OK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
  OK(cudaEventCreateWithFlags(&filled, cudaEventDisableTiming));
  OK(cudaMallocHost(&pinned, 32 * sizeof(int)));

  int* values = nullptr;
  OK(cudaMallocAsync(&values, 32 * sizeof(int), first));
  fill<<<1, 32, 0, first>>>(values);
  OK(cudaEventRecord(filled, first));
  OK(cudaStreamWaitEvent(second, filled));
  OK(cudaMemcpyAsync(pinned, values, 32 * sizeof(int), cudaMemcpyDeviceToHost, second));
  OK(cudaFreeAsync(values, second));
  OK(cudaLaunchHostFunc(second, [](void*) { seen = pinned[31]; }, nullptr));
  OK(cudaStreamSynchronize(second));
  EXPECT(seen == 31);
  OK(cudaFreeHost(pinned));
}
