// The overloads of hip_runtime_api.h that take typed pointers, variables and kernels.
#pragma once

#include <hip/hip_runtime_api.h>

template <class T>
hipError_t hipMalloc(T** pointer, std::size_t bytes) {
  return hipMalloc((void**)pointer, bytes);
}

template <class T>
hipError_t hipMallocAsync(T** pointer, std::size_t bytes, hipStream_t stream) {
  return hipMallocAsync((void**)pointer, bytes, stream);
}

template <class T>
hipError_t hipMallocPitch(T** pointer, std::size_t* pitch, std::size_t width, std::size_t height) {
  return hipMallocPitch((void**)pointer, pitch, width, height);
}

template <class T>
hipError_t hipHostMalloc(T** pointer, std::size_t bytes, unsigned flags = 0) {
  return hipHostMalloc((void**)pointer, bytes, flags);
}

template <class T>
hipError_t hipHostGetDevicePointer(T** device_pointer, void* host_pointer, unsigned flags) {
  return hipHostGetDevicePointer((void**)device_pointer, host_pointer, flags);
}

template <class T>
hipError_t hipGetSymbolAddress(void** address, const T& symbol) {
  return hipGetSymbolAddress(address, (const void*)&symbol);
}

template <class T>
hipError_t hipGetSymbolSize(std::size_t* bytes, const T& symbol) {
  return hipGetSymbolSize(bytes, (const void*)&symbol);
}

template <class T>
hipError_t hipMemcpyToSymbol(const T& symbol, const void* from, std::size_t bytes,
                             std::size_t offset = 0, hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hipMemcpyToSymbol((const void*)&symbol, from, bytes, offset, kind);
}

template <class T>
hipError_t hipMemcpyToSymbolAsync(const T& symbol, const void* from, std::size_t bytes,
                                  std::size_t offset = 0,
                                  hipMemcpyKind kind = hipMemcpyHostToDevice,
                                  hipStream_t stream = nullptr) {
  return hipMemcpyToSymbolAsync((const void*)&symbol, from, bytes, offset, kind, stream);
}

template <class T>
hipError_t hipMemcpyFromSymbol(void* to, const T& symbol, std::size_t bytes, std::size_t offset = 0,
                               hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return hipMemcpyFromSymbol(to, (const void*)&symbol, bytes, offset, kind);
}

template <class T>
hipError_t hipMemcpyFromSymbolAsync(void* to, const T& symbol, std::size_t bytes,
                                    std::size_t offset = 0,
                                    hipMemcpyKind kind = hipMemcpyDeviceToHost,
                                    hipStream_t stream = nullptr) {
  return hipMemcpyFromSymbolAsync(to, (const void*)&symbol, bytes, offset, kind, stream);
}

template <class... Parameter>
hipError_t hipFuncSetAttribute(void (*kernel)(Parameter...), hipFuncAttribute attribute,
                               int value) {
  return hipFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}

template <class... Parameter>
hipError_t hipFuncSetCacheConfig(void (*kernel)(Parameter...), hipFuncCache_t preference) {
  return hipFuncSetCacheConfig(reinterpret_cast<const void*>(kernel), preference);
}

template <class... Parameter>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, void (*kernel)(Parameter...),
                                                        int block_threads,
                                                        std::size_t dynamic_shared_bytes) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, reinterpret_cast<const void*>(kernel),
                                                      block_threads, dynamic_shared_bytes);
}

// The emulator cannot see a kernel's __launch_bounds__ before it runs, so without a limit it
// suggests a block size that nearly all allow.
template <class... Parameter>
hipError_t hipOccupancyMaxPotentialBlockSize(int* grid_blocks, int* block_threads,
                                             void (*kernel)(Parameter...),
                                             std::size_t dynamic_shared_bytes = 0,
                                             int block_limit = 0) {
  *block_threads = block_limit > 0 && block_limit < 128 ? block_limit : 128;
  int compute_units = 0;
  hipDeviceGetAttribute(&compute_units, hipDeviceAttributeMultiprocessorCount, 0);
  const hipError_t status = hipOccupancyMaxActiveBlocksPerMultiprocessor(
      grid_blocks, kernel, *block_threads, dynamic_shared_bytes);
  *grid_blocks *= compute_units;
  return status;
}
