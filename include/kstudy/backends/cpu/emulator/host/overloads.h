// The forms of the host calls that take typed pointers, variables and kernels, or are other calls
// under a second name.
#pragma once

#include <emulator/host/calls.h>

// clang-format off
template <class T> hipError_t hipMalloc(T** pointer, size_t bytes) {
  return hipMalloc((void**)pointer, bytes);
}
template <class T> hipError_t hipMallocAsync(T** pointer, size_t bytes, hipStream_t stream) {
  return hipMallocAsync((void**)pointer, bytes, stream);
}
template <class T> hipError_t hipMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  return hipMallocPitch((void**)pointer, pitch, width, height);
}
template <class T> hipError_t hipMallocManaged(T** pointer, size_t bytes, unsigned flags = hipMemAttachGlobal) {
  return hipMallocManaged((void**)pointer, bytes, flags);
}
template <class T> hipError_t hipHostMalloc(T** pointer, size_t bytes, unsigned flags = 0) {
  return hipHostMalloc((void**)pointer, bytes, flags);
}
template <class T> hipError_t hipHostAlloc(T** pointer, size_t bytes, unsigned flags = 0) {
  return hipHostAlloc((void**)pointer, bytes, flags);
}
template <class T> hipError_t hipMallocHost(T** pointer, size_t bytes, unsigned /*flags*/ = 0) {
  return hipMallocHost((void**)pointer, bytes);
}
template <class T> hipError_t hipHostGetDevicePointer(T** device_pointer, void* host_pointer, unsigned flags) {
  return hipHostGetDevicePointer((void**)device_pointer, host_pointer, flags);
}

template <class T> hipError_t hipGetSymbolAddress(void** address, const T& symbol) {
  return hipGetSymbolAddress(address, (const void*)&symbol);
}
template <class T> hipError_t hipGetSymbolSize(size_t* bytes, const T& symbol) {
  return hipGetSymbolSize(bytes, (const void*)&symbol);
}
template <class T> hipError_t hipMemcpyToSymbol(const T& symbol, const void* from, size_t bytes,
    size_t offset = 0, hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hipMemcpyToSymbol((const void*)&symbol, from, bytes, offset, kind);
}
template <class T> hipError_t hipMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes,
    size_t offset = 0, hipMemcpyKind kind = hipMemcpyHostToDevice, hipStream_t stream = nullptr) {
  return hipMemcpyToSymbolAsync((const void*)&symbol, from, bytes, offset, kind, stream);
}
template <class T> hipError_t hipMemcpyFromSymbol(void* to, const T& symbol, size_t bytes,
    size_t offset = 0, hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return hipMemcpyFromSymbol(to, (const void*)&symbol, bytes, offset, kind);
}
template <class T> hipError_t hipMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes,
    size_t offset = 0, hipMemcpyKind kind = hipMemcpyDeviceToHost, hipStream_t stream = nullptr) {
  return hipMemcpyFromSymbolAsync(to, (const void*)&symbol, bytes, offset, kind, stream);
}

template <class Kernel> hipError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block,
    void** arguments, size_t shared_bytes = 0, hipStream_t stream = nullptr) {
  return cudaLaunchKernel((const void*)kernel, grid, block, arguments, shared_bytes, stream);
}
template <class Kernel> hipError_t hipLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block,
    void** arguments, size_t shared_bytes = 0, hipStream_t stream = nullptr) {
  return hipLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, shared_bytes, stream);
}
template <class... Parameter, class... Argument> hipError_t cudaLaunchKernelEx(
    const cudaLaunchConfig_t* config, void (*kernel)(Parameter...), Argument&&... arguments) {
  return [&](Parameter... converted) {
    void* pointers[] = {(void*)&converted..., nullptr};
    return cudaLaunchKernelExC(config, (const void*)kernel, pointers);
  }(static_cast<Argument&&>(arguments)...);
}
template <class Kernel> hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, Kernel* kernel) {
  return hipFuncGetAttributes(attributes, (const void*)kernel);
}
template <class Kernel> hipError_t hipFuncSetAttribute(Kernel* kernel, hipFuncAttribute attribute, int value) {
  return hipFuncSetAttribute((const void*)kernel, attribute, value);
}
template <class Kernel> hipError_t hipFuncSetCacheConfig(Kernel* kernel, hipFuncCache_t preference) {
  return hipFuncSetCacheConfig((const void*)kernel, preference);
}
template <class Kernel> hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks,
    Kernel* kernel, int block_threads, size_t shared_bytes) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, block_threads, shared_bytes);
}
template <class Kernel> hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
    Kernel* kernel, int block_threads, size_t shared_bytes, unsigned /*flags*/) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, block_threads, shared_bytes);
}

inline hipError_t hipEventCreate(hipEvent_t* event, unsigned flags) {
  return hipEventCreateWithFlags(event, flags);
}
inline hipError_t hipMemPrefetchAsync(const void* pointer, size_t bytes, hipMemLocation to,
    unsigned /*flags*/, hipStream_t stream = nullptr) {
  return hipMemPrefetchAsync(pointer, bytes, to.id, stream);
}
inline hipError_t hipMemAdvise(const void* pointer, size_t bytes, hipMemoryAdvise advice, hipMemLocation to) {
  return hipMemAdvise(pointer, bytes, advice, to.id);
}
inline hipError_t hipMemcpyHtoD(void* to, const void* from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyHostToDevice);
}
inline hipError_t hipMemcpyDtoH(void* to, const void* from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost);
}
inline hipError_t hipMemcpyDtoD(void* to, const void* from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToDevice);
}
inline hipError_t hipMemcpyHtoDAsync(void* to, const void* from, size_t bytes, hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyHostToDevice, stream);
}
inline hipError_t hipMemcpyDtoHAsync(void* to, const void* from, size_t bytes, hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToHost, stream);
}
inline hipError_t hipMemcpyDtoDAsync(void* to, const void* from, size_t bytes, hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, stream);
}
inline hipError_t hipMemsetD8(void* to, unsigned char value, size_t bytes) {
  return hipMemset(to, value, bytes);
}
inline hipError_t hipMemsetD8Async(void* to, unsigned char value, size_t bytes, hipStream_t stream = nullptr) {
  return hipMemsetAsync(to, value, bytes, stream);
}
inline hipError_t hipExtMallocWithFlags(void** pointer, size_t bytes, unsigned /*flags*/) {
  return hipMalloc(pointer, bytes);
}
template <class T> hipError_t hipMallocFromPoolAsync(T** pointer, size_t bytes, hipMemPool_t, hipStream_t stream) {
  return hipMallocAsync((void**)pointer, bytes, stream);
}
inline hipError_t hipEventRecordWithFlags(hipEvent_t event, hipStream_t stream = nullptr, unsigned /*flags*/ = 0) {
  return hipEventRecord(event, stream);
}
inline hipError_t hipDeviceGet(hipDevice_t* device, int number) {
  *device = number;
  return hipSetDevice(number);
}
template <class Kernel> hipError_t hipFuncSetSharedMemConfig(Kernel*, hipSharedMemConfig banks) {
  return hipDeviceSetSharedMemConfig(banks);
}
inline int hipGetStreamDeviceId(hipStream_t) { return 0; }
// No stream ever captures a graph, so the mode has no effect.
inline hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode*) { return hipSuccess; }
// clang-format on

// The largest block of those that keep the most threads resident.
template <class Kernel, class SharedBytes>
hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMem(int* grid_blocks, int* block_threads,
                                                         Kernel* kernel, SharedBytes shared_bytes,
                                                         int block_limit = 0) {
  hipFuncAttributes attributes;
  if (const hipError_t error = hipFuncGetAttributes(&attributes, kernel)) return error;
  hipDeviceProp_t device;
  hipGetDeviceProperties(&device, 0);
  const int most = attributes.maxThreadsPerBlock;
  *grid_blocks = *block_threads = 0;
  for (int threads = block_limit > 0 && block_limit < most ? block_limit : most; threads > 0;
       threads = (threads - 1) / device.warpSize * device.warpSize) {
    int blocks = 0;
    hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes(threads));
    blocks *= device.multiProcessorCount;
    if (blocks * threads <= *grid_blocks * *block_threads) continue;
    *grid_blocks = blocks;
    *block_threads = threads;
  }
  return hipSuccess;
}

template <class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSize(int* grid_blocks, int* block_threads, Kernel* kernel,
                                             size_t shared_bytes = 0, int block_limit = 0) {
  return hipOccupancyMaxPotentialBlockSizeVariableSMem(
      grid_blocks, block_threads, kernel, [=](int) { return shared_bytes; }, block_limit);
}
