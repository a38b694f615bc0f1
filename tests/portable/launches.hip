// Each way to launch a kernel, and each way for a thread to learn its place.
#include "expect.hpp"

namespace {

__global__ void places(int* visits) {
  EXPECT(hipGridDim_x == 2 && hipGridDim_y == 3 && hipGridDim_z == 4);
  EXPECT(hipBlockDim_x == 5 && hipBlockDim_y == 6 && hipBlockDim_z == 7);
  EXPECT(hipThreadIdx_x == threadIdx.x && hipThreadIdx_y == threadIdx.y &&
         hipThreadIdx_z == threadIdx.z);
  EXPECT(hipBlockIdx_x == blockIdx.x && hipBlockIdx_y == blockIdx.y && hipBlockIdx_z == blockIdx.z);
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  EXPECT(__lane_id() == thread % warpSize);
  visits[block * 210 + thread] = 1;
}

template <class T, int Amount>
__global__ void __launch_bounds__(128) add(T* __restrict__ values, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) values[i] += Amount;
}

template <class T>
__launch_bounds__(128, 2) __global__
    void all_equal(const T* __restrict__ values, int count, T wanted) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) EXPECT(values[i] == wanted);
}

__host__ __device__ inline int twice(int x) { return 2 * x; }

__global__ void without_arguments() { EXPECT(twice(21) == 42); }

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  const int count = 24 * 210;
  int* visits = gpu.scratch<int>(count);
  places<<<dim3(2, 3, 4), dim3(5, 6, 7)>>>(visits);
  add<int, 2><<<1, 128, 0>>>(visits, count);
  add<int, 4><<<1, 128, 0, gpu.stream>>>(visits, count);
  hipLaunchKernelGGL((add<int, 8>), 1, 128, 0, 0, visits, count);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(add<int, 16>), dim3(1), dim3(64), 0, gpu.stream, visits,
                     count);
  all_equal<<<1, 128>>>(visits, count, 31);
  hipLaunchKernelGGL(all_equal, 1, 128, 0, 0, visits, count, 31);
  if (twice(1) == 2)
    without_arguments<<<1, 1>>>();
  else
    hipLaunchKernelGGL(without_arguments, 1, 1, 0, 0);
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, launches, launch, "Launch syntax and indices");
