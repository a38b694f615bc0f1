// The host calls about the device.
#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <cstring>

#include "emulator/runtime/runtime.hpp"

using namespace kstudy::emulator;

namespace {

void require_device(int device) {
  if (device == 0) return;
  throw Failure{hipErrorInvalidDevice,
                fmt::format("got device {}; the emulator is device 0", device)};
}

// The architecture is the one that kernels are compiled for: sm_80 or gfx90a.
hipDeviceProp_t properties_of(const Limits& limits) {
  const bool amd = limits.wave_size == 64;
  hipDeviceProp_t p{};
  std::strcpy(p.name, "kstudy emulator");
  std::strcpy(p.gcnArchName, amd ? "gfx90a" : "sm_80");
  p.major = amd ? 9 : 8;
  p.warpSize = static_cast<int>(limits.wave_size);
  p.multiProcessorCount = static_cast<int>(limits.compute_units);
  p.maxThreadsPerBlock = Limits::block_threads;
  p.maxThreadsPerMultiProcessor = Limits::resident_threads;
  p.maxBlocksPerMultiProcessor = Limits::resident_blocks;
  std::ranges::copy(Limits::block_sides, p.maxThreadsDim);
  std::ranges::copy(Limits::grid_sides, p.maxGridSize);
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;

  p.totalGlobalMem = Memory::total_bytes();
  p.totalConstMem = 65536;
  p.sharedMemPerBlock = Limits::default_shared_bytes;
  p.sharedMemPerBlockOptin = p.sharedMemPerMultiprocessor = p.maxSharedMemoryPerMultiProcessor =
      limits.shared_bytes();
  p.memPitch = INT32_MAX;
  p.surfaceAlignment = p.textureAlignment = p.texturePitchAlignment = 512;
  p.l2CacheSize = 1 << 20;
  p.clockRate = p.clockInstructionRate = p.memoryClockRate = 1000000;  // kHz, for clock64
  p.memoryBusWidth = 256;

  p.asyncEngineCount = 2;
  p.concurrentKernels = p.deviceOverlap = p.streamPrioritiesSupported = p.cooperativeLaunch = 1;
  p.canMapHostMemory = p.hostRegisterSupported = p.unifiedAddressing = 1;
  p.managedMemory = p.concurrentManagedAccess = p.memoryPoolsSupported = 1;
  return p;
}

template <class T>
hipError_t constant_answer(const char* name, T* result, T value) {
  return host_call(name, [&](Runtime&) { answer(result) = value; });
}

std::size_t& size_limit(Runtime& r, hipLimit_t limit) {
  if (limit < r.size_limits.size()) return r.size_limits[limit];
  throw Failure{hipErrorUnsupportedLimit, "got an unknown limit"};
}

}  // namespace

hipError_t hipGetDeviceCount(int* count) { return constant_answer(__func__, count, 1); }
hipError_t hipGetDevice(int* device) { return constant_answer(__func__, device, 0); }
hipError_t hipChooseDevice(int* device, const hipDeviceProp_t*) {
  return constant_answer(__func__, device, 0);
}
hipError_t hipDeviceCanAccessPeer(int* can, int, int) { return constant_answer(__func__, can, 0); }
hipError_t hipRuntimeGetVersion(int* version) {
  return constant_answer(__func__, version, CUDART_VERSION);
}
hipError_t hipDriverGetVersion(int* version) {
  return constant_answer(__func__, version, CUDART_VERSION);
}

hipError_t hipDeviceGetCacheConfig(hipFuncCache_t* preference) {
  return constant_answer(__func__, preference, hipFuncCachePreferNone);
}
hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig* banks) {
  return constant_answer(__func__, banks, hipSharedMemBankSizeFourByte);
}
hipError_t hipDeviceTotalMem(std::size_t* bytes, hipDevice_t) {
  return constant_answer(__func__, bytes, Memory::total_bytes());
}

hipError_t hipDeviceGetName(char* name, int room, hipDevice_t device) {
  return host_call(__func__, [&](Runtime& r) {
    require_device(device);
    std::snprintf(&answer(name), std::max(room, 0), "%s", properties_of(r.device.limits).name);
  });
}

hipError_t hipSetDevice(int device) {
  return host_call(__func__, [&](Runtime&) { require_device(device); });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  return host_call(__func__, [&](Runtime& r) {
    require_device(device);
    r.device.limits.has_told_its_units = true;
    answer(properties) = properties_of(r.device.limits);
  });
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  return host_call(__func__, [&](Runtime& r) {
    require_device(device);
    const hipDeviceProp_t properties = properties_of(r.device.limits);
    const std::array values{
#define KSTUDY_ATTRIBUTE(hip, cuda, field) static_cast<int>(properties.field),
#include <emulator/host/attributes.def>
    };
    if (attribute >= values.size()) throw Failure{hipErrorInvalidValue, "got an unknown attribute"};
    if (attribute == hipDeviceAttributeMultiprocessorCount)
      r.device.limits.has_told_its_units = true;
    answer(value) = values[attribute];
  });
}

hipError_t hipDeviceGetLimit(std::size_t* value, hipLimit_t limit) {
  return host_call(__func__, [&](Runtime& r) { answer(value) = size_limit(r, limit); });
}

hipError_t hipDeviceSetLimit(hipLimit_t limit, std::size_t value) {
  return host_call(__func__, [&](Runtime& r) { size_limit(r, limit) = value; });
}

// On a GPU these affect only speed, or what a profiler records.
hipError_t hipInit(unsigned) { return hipSuccess; }
hipError_t hipSetDeviceFlags(unsigned) { return hipSuccess; }
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t) { return hipSuccess; }
hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig) { return hipSuccess; }
hipError_t hipFuncSetCacheConfig(const void*, hipFuncCache_t) { return hipSuccess; }
hipError_t hipProfilerStart() { return hipSuccess; }
hipError_t hipProfilerStop() { return hipSuccess; }
