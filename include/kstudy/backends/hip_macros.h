// HIP's macros, for the back ends whose toolchain lacks them.
#pragma once

#ifndef __HIP__
#define __HIPCC__ 1
#ifndef __HIP_PLATFORM_NVIDIA__
#define __HIP_PLATFORM_NVIDIA__ 1
#endif
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif
#endif

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

// No macro can tell the commas of `kernel<int, 8>` from the others, and no function can deduce a
// kernel's template arguments as a call does. ROCm's own switch chooses between the two.
#ifdef HIP_TEMPLATE_KERNEL_LAUNCH
template <class... Parameter, class... Argument>
void hipLaunchKernelGGL(void (*kernel)(Parameter...), dim3 grid, dim3 block, size_t shared_bytes,
                        hipStream_t stream, Argument... arguments) {
  kernel<<<grid, block, shared_bytes, stream>>>(arguments...);
}
#else
// The parentheses protect the commas that HIP_KERNEL_NAME lets out.
#define hipLaunchKernelGGL(kernel, ...) KSTUDY_DETAIL_LAUNCH((kernel), __VA_ARGS__)
#define KSTUDY_DETAIL_LAUNCH(kernel, grid, block, shared_bytes, stream, ...) \
  kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__)
#endif

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)
