// Every way to launch, also from a global's constructor.
#include "expect.h"

template <int factor>
__global__ void add(int* sum, int value) {
  atomicAdd(sum, factor * value);
}

struct Sum {
  int* on_device = nullptr;
  Sum() {
    OK(cudaMalloc(&on_device, sizeof(int)));
    OK(cudaMemset(on_device, 0, sizeof(int)));
    add<1><<<1, 1>>>(on_device, 1);
  }
  int read() const {
    int sum = 0;
    OK(cudaMemcpy(&sum, on_device, sizeof sum, cudaMemcpyDeviceToHost));
    return sum;
  }
} sum;

int main() {
  EXPECT(sum.read() == 1);
  add<10><<<dim3(2, 3), dim3(4, 1, 5)>>>(sum.on_device, 1);
  EXPECT(sum.read() == 1201);

  int value = 2;
  void* arguments[] = {&sum.on_device, &value};
  OK(cudaLaunchKernel((const void*)add<100>, 1, 3, arguments, 0, nullptr));
  EXPECT(sum.read() == 1801);

  cudaLaunchConfig_t config{};
  config.gridDim = 7;
  config.blockDim = 1;
  OK(cudaLaunchKernelEx(&config, add<1>, sum.on_device, short{1}));
  EXPECT(sum.read() == 1808);

  // A failure that the program notices is its own affair.
  add<1><<<1, 2048>>>(sum.on_device, 1);
  EXPECT(cudaGetLastError() != cudaSuccess);
  EXPECT(cudaGetLastError() == cudaSuccess && sum.read() == 1808);
  OK(cudaFree(sum.on_device));
}
