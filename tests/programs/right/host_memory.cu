// Pinned, mapped and registered memory, and a device reset that frees the rest.
#include <cuda_profiler_api.h>

#include <vector>

#include "expect.h"

__global__ void square(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x];
}

int main() {
  OK(cudaSetDeviceFlags(cudaDeviceMapHost));
  OK(cudaProfilerStart());
  std::vector<int> own(64, 3);
  int* pinned = nullptr;
  int* mapped = nullptr;
  OK(cudaHostRegister(own.data(), 64 * sizeof(int), cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&mapped, own.data(), 0));
  OK(cudaMallocHost(&pinned, 64 * sizeof(int)));
  square<<<1, 64>>>(mapped, pinned);
  OK(cudaDeviceSynchronize());
  EXPECT(pinned[0] == 9 && pinned[63] == 9);

  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, own.data() + 5));
  EXPECT(attributes.type == cudaMemoryTypeHost);
  OK(cudaHostUnregister(own.data()));
  OK(cudaPointerGetAttributes(&attributes, own.data() + 5));
  EXPECT(attributes.type == cudaMemoryTypeUnregistered);
  OK(cudaProfilerStop());
  OK(cudaDeviceReset());
}
