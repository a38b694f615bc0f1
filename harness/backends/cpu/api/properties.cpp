// HIP's calls about the device and about kernels.
#include <fmt/core.h>

#include "harness/backends/cpu/api/errors.hpp"
#include "harness/backends/cpu/check/allocations.hpp"
#include "harness/backends/cpu/run/kernel.hpp"

using namespace kstudy::emulator;

hipError_t hipGetDeviceCount(int* count) {
  *count = 1;
  return hipSuccess;
}

hipError_t hipGetDevice(int* device) {
  *device = 0;
  return hipSuccess;
}

hipError_t hipSetDevice(int device) {
  if (device == 0) return hipSuccess;
  return fail(hipErrorInvalidDevice, fmt::format("the emulator is device 0, not {}", device));
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  const auto side = [](unsigned limit) { return static_cast<int>(limit); };
  *properties = {
      .name = "kstudy emulator",
      .gcnArchName = "emulator",
      .totalGlobalMem = total_memory(),
      .totalConstMem = 65536,
      .sharedMemPerBlock = default_shared_limit,
      .sharedMemPerBlockOptin = opt_in_shared_limit(),
      .sharedMemPerMultiprocessor = opt_in_shared_limit(),
      .maxSharedMemoryPerMultiProcessor = opt_in_shared_limit(),
      .regsPerBlock = 65536,
      .warpSize = wave_size,
      .maxThreadsPerBlock = max_block_threads,
      .maxThreadsPerMultiProcessor = max_resident_threads,
      .maxThreadsDim = {side(max_block_sides[0]), side(max_block_sides[1]),
                        side(max_block_sides[2])},
      .maxGridSize = {side(max_grid_sides[0]), side(max_grid_sides[1]), side(max_grid_sides[2])},
      .multiProcessorCount = compute_units,
      .l2CacheSize = 1 << 20,
      .clockRate = 1000000,  // kHz, for clock64
      .memoryClockRate = 1000000,
      .memoryBusWidth = 256,
      .concurrentKernels = 1,
      .canMapHostMemory = 1,
  };
  return hipSetDevice(device);
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  hipDeviceProp_t p;
  const hipError_t status = hipGetDeviceProperties(&p, device);
  const auto answer = [&](auto field) {
    *value = static_cast<int>(field);
    return status;
  };
  // clang-format off
  switch (attribute) {
    case hipDeviceAttributeWarpSize: return answer(p.warpSize);
    case hipDeviceAttributeMultiprocessorCount: return answer(p.multiProcessorCount);
    case hipDeviceAttributeMaxThreadsPerBlock: return answer(p.maxThreadsPerBlock);
    case hipDeviceAttributeMaxThreadsPerMultiProcessor: return answer(p.maxThreadsPerMultiProcessor);
    case hipDeviceAttributeMaxBlockDimX: return answer(p.maxThreadsDim[0]);
    case hipDeviceAttributeMaxBlockDimY: return answer(p.maxThreadsDim[1]);
    case hipDeviceAttributeMaxBlockDimZ: return answer(p.maxThreadsDim[2]);
    case hipDeviceAttributeMaxGridDimX: return answer(p.maxGridSize[0]);
    case hipDeviceAttributeMaxGridDimY: return answer(p.maxGridSize[1]);
    case hipDeviceAttributeMaxGridDimZ: return answer(p.maxGridSize[2]);
    case hipDeviceAttributeMaxRegistersPerBlock: return answer(p.regsPerBlock);
    case hipDeviceAttributeMaxSharedMemoryPerBlock: return answer(p.sharedMemPerBlock);
    case hipDeviceAttributeSharedMemPerBlockOptin: return answer(p.sharedMemPerBlockOptin);
    case hipDeviceAttributeMaxSharedMemoryPerMultiprocessor: return answer(p.sharedMemPerMultiprocessor);
    case hipDeviceAttributeTotalConstantMemory: return answer(p.totalConstMem);
    case hipDeviceAttributeL2CacheSize: return answer(p.l2CacheSize);
    case hipDeviceAttributeClockRate: return answer(p.clockRate);
    case hipDeviceAttributeComputeCapabilityMajor: return answer(p.major);
    case hipDeviceAttributeComputeCapabilityMinor: return answer(p.minor);
    case hipDeviceAttributeConcurrentKernels: return answer(p.concurrentKernels);
    case hipDeviceAttributeCooperativeLaunch: return answer(p.cooperativeLaunch);
    case hipDeviceAttributeCanMapHostMemory: return answer(p.canMapHostMemory);
    case hipDeviceAttributeManagedMemory: return answer(p.managedMemory);
  }
  // clang-format on
  return fail(hipErrorInvalidValue, "hipDeviceGetAttribute got an unknown attribute");
}

hipError_t hipFuncSetAttribute(const void* kernel, hipFuncAttribute attribute, int value) {
  if (attribute == hipFuncAttributePreferredSharedMemoryCarveout) return hipSuccess;  // a hint
  if (value < 0 || static_cast<std::size_t>(value) > opt_in_shared_limit()) {
    return fail(hipErrorInvalidValue,
                fmt::format("hipFuncSetAttribute asks for {} bytes of shared memory, past the "
                            "device's limit of {}",
                            value, opt_in_shared_limit()));
  }
  allow_dynamic_shared(kernel, value);
  return hipSuccess;
}

hipError_t hipFuncSetCacheConfig(const void*, hipFuncCache_t) { return hipSuccess; }  // a hint

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void*, int block_threads,
                                                        std::size_t dynamic_shared_bytes) {
  if (block_threads < 1) return fail(hipErrorInvalidValue, "an occupancy query needs a block size");
  const bool fits = static_cast<unsigned>(block_threads) <= max_block_threads;
  *blocks = fits ? static_cast<int>(resident_blocks(block_threads, dynamic_shared_bytes)) : 0;
  return hipSuccess;
}
