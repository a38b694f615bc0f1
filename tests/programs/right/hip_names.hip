// HIP's own habits: a template with a comma, hipStreamDefault as a stream, and a symbol.
#include <hip/hip_runtime.h>

#include "expect.h"

__device__ int lanes;

template <class T, int offset>
__global__ void measure(T extra) {
  lanes = warpSize + offset + extra;
}

int main() {
  hipDeviceProp_t device;
  OK(hipGetDeviceProperties(&device, 0));
  hipLaunchKernelGGL(HIP_KERNEL_NAME(measure<int, 100>), 1, 1, 0, hipStreamDefault, 1000);
  int result = 0;
  OK(hipMemcpyFromSymbol(&result, HIP_SYMBOL(lanes), sizeof result));
  EXPECT(result == device.warpSize + 1100);
}
