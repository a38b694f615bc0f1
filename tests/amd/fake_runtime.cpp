// A HIP runtime with one small device, for LD_PRELOAD. Like ROCm 5 and 6, it lets each call
// overwrite the last error. Its memory is the host's, and it runs no kernel.
#define __HIP_PLATFORM_AMD__ 1
#include <hip/hip_runtime_api.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>

namespace {

constexpr std::size_t memory_bytes = 1 << 30;
constexpr std::size_t shared_bytes = 65536;

hipError_t last_error = hipSuccess;
std::tuple<dim3, dim3, std::size_t, hipStream_t> configuration;

hipError_t ends(hipError_t status = hipSuccess) { return last_error = status; }

template <class T, class Value>
hipError_t answers(T* answer, const Value& value) {
  *answer = value;
  return ends();
}

}  // namespace

hipError_t hipGetLastError() {
  const hipError_t status = last_error;
  last_error = hipSuccess;
  return status;
}

hipError_t hipGetDeviceCount(int* count) { return answers(count, 1); }
hipError_t hipSetDevice(int) { return ends(); }
hipError_t hipDriverGetVersion(int* version) { return answers(version, HIP_VERSION); }
hipError_t hipRuntimeGetVersion(int* version) { return answers(version, HIP_VERSION); }
hipError_t hipDeviceSynchronize() { return ends(); }
hipError_t hipStreamSynchronize(hipStream_t) { return ends(); }
const char* hipKernelNameRefByPtr(const void*, hipStream_t) { return nullptr; }

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int) {
  return answers(properties, hipDeviceProp_t{.name = "fake",
                                             .sharedMemPerBlock = shared_bytes,
                                             .warpSize = 64,
                                             .maxGridSize = {INT32_MAX, 65536, 65536},
                                             .l2CacheSize = 4 << 20,
                                             .maxThreadsPerMultiProcessor = 2048});
}

hipError_t hipMemGetInfo(std::size_t* free, std::size_t* total) {
  return answers(free, *total = memory_bytes);
}

hipError_t hipMalloc(void** memory, std::size_t bytes) {
  return answers(memory, std::aligned_alloc(256, (bytes / 256 + 1) * 256));
}

hipError_t hipHostMalloc(void** memory, std::size_t bytes, unsigned) {
  return answers(memory, std::aligned_alloc(256, (bytes / 256 + 1) * 256));
}

hipError_t hipMemcpy(void* to, const void* from, std::size_t bytes, hipMemcpyKind) {
  std::memcpy(to, from, bytes);
  return ends();
}

hipError_t hipMemsetAsync(void* to, int value, std::size_t bytes, hipStream_t) {
  std::memset(to, value, bytes);
  return ends();
}

hipError_t hipMemcpyToSymbol(const void*, const void*, std::size_t, std::size_t, hipMemcpyKind) {
  return ends(hipErrorInvalidSymbol);
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  std::fprintf(stderr, "event flags %#x\n", flags);
  return answers(event, nullptr);
}

hipError_t hipFuncGetAttributes(hipFuncAttributes* kernel, const void*) {
  return answers(kernel, hipFuncAttributes{.maxThreadsPerBlock = 1024});
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void*, int,
                                                        std::size_t) {
  return answers(blocks, 1);
}

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared,
                                      hipStream_t stream) {
  return answers(&configuration, std::tuple(grid, block, shared, stream));
}

hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared,
                                     hipStream_t* stream) {
  std::tie(*grid, *block, *shared, *stream) = configuration;
  return ends();
}

hipError_t hipLaunchKernel(const void*, dim3 grid, dim3 block, void**, std::size_t shared,
                           hipStream_t) {
  const bool fits = shared <= shared_bytes && std::uint64_t{grid.y} * block.y <= UINT32_MAX;
  return ends(fits ? hipSuccess : hipErrorInvalidConfiguration);
}
