// A cooperative launch, sized from the device's properties and an occupancy query.
#include <cooperative_groups.h>

#include "expect.h"

__global__ void __launch_bounds__(128) rotate(int* in, int* out) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  in[grid.thread_rank()] = grid.thread_rank();
  grid.sync();
  out[grid.thread_rank()] = in[(grid.thread_rank() + blockDim.x) % grid.size()];
}

int main() {
  cudaDeviceProp device;
  OK(cudaGetDeviceProperties(&device, 0));
  EXPECT(device.major >= 7 && device.cooperativeLaunch);
  int blocks = 0;
  int threads = 0;
  OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, rotate));
  EXPECT(threads == 128 && blocks >= device.multiProcessorCount);

  int* in = nullptr;
  int* out = nullptr;
  OK(cudaMalloc(&in, blocks * threads * sizeof(int)));
  OK(cudaMalloc(&out, blocks * threads * sizeof(int)));
  void* arguments[] = {&in, &out};
  EXPECT(cudaLaunchCooperativeKernel((void*)rotate, blocks + 1, threads, arguments) ==
         cudaErrorCooperativeLaunchTooLarge);
  OK(cudaLaunchCooperativeKernel((void*)rotate, blocks, threads, arguments));
  int first = 0;
  OK(cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost));
  EXPECT(first == threads);
  OK(cudaFree(in));
  OK(cudaFree(out));
}
