// HIP's calls that allocate and free.
#include <fmt/core.h>

#include <cstring>
#include <new>

#include "harness/backends/cpu/api/errors.hpp"
#include "harness/backends/cpu/check/allocations.hpp"
#include "harness/backends/cpu/check/shadow.hpp"

using namespace kstudy::emulator;

namespace {

hipError_t allocate(void** pointer, std::size_t bytes, Space space, const char* call) {
  *pointer = nullptr;
  if (bytes == 0) return hipSuccess;
  try {
    const Region& region = allocate_region(
        {.bytes = bytes, .space = space, .name = fmt::format("a buffer from {}", call)});
    // Fresh memory on a GPU is often zero, but nothing promises that.
    *pointer = std::memset(reinterpret_cast<void*>(region.begin), 0xff, bytes);
    return hipSuccess;
  } catch (const std::bad_alloc&) {
    return fail(hipErrorOutOfMemory, fmt::format("{} cannot get {} bytes", call, bytes));
  }
}

// The variant's own live buffer that begins here, or null after an error.
Region* buffer_to_free(void* pointer, Space space, const char* call) {
  Region* region = region_at(reinterpret_cast<std::uintptr_t>(pointer));
  const char* fault = region == nullptr || region->space != space ? "is not one that it can free"
                      : region->freed                             ? "has been freed already"
                      : region->owned_by_harness                  ? "belongs to the harness"
                                                                  : nullptr;
  if (fault == nullptr) return region;
  fail(hipErrorInvalidValue, fmt::format("the pointer given to {} {}", call, fault));
  return nullptr;
}

hipError_t wait_and_free(void* pointer, Space space, const char* call) {
  if (pointer == nullptr) return hipSuccess;
  Region* region = buffer_to_free(pointer, space, call);
  if (region == nullptr) return hipErrorInvalidValue;
  host_waits_for_device();
  free_region(*region);
  return hipSuccess;
}

}  // namespace

hipError_t hipMalloc(void** pointer, std::size_t bytes) {
  return allocate(pointer, bytes, Space::device, "hipMalloc");
}

hipError_t hipMallocAsync(void** pointer, std::size_t bytes, hipStream_t stream) {
  if (const hipError_t error = check_stream(stream, "hipMallocAsync")) return error;
  return allocate(pointer, bytes, Space::device, "hipMallocAsync");
}

hipError_t hipMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                          std::size_t height) {
  *pitch = (width + 511) / 512 * 512;
  std::size_t bytes = 0;
  if (*pitch < width || __builtin_mul_overflow(*pitch, height, &bytes)) bytes = SIZE_MAX;
  return allocate(pointer, bytes, Space::device, "hipMallocPitch");
}

hipError_t hipHostMalloc(void** pointer, std::size_t bytes, unsigned) {
  return allocate(pointer, bytes, Space::pinned, "hipHostMalloc");
}

hipError_t hipHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned) {
  const auto address = reinterpret_cast<std::uintptr_t>(host_pointer);
  const Region* region = region_near(address);
  if (region == nullptr || region->space != Space::pinned || !region->holds(address, 0)) {
    return fail(hipErrorInvalidValue, "hipHostGetDevicePointer needs memory from hipHostMalloc");
  }
  *device_pointer = host_pointer;
  return hipSuccess;
}

hipError_t hipFree(void* pointer) { return wait_and_free(pointer, Space::device, "hipFree"); }
hipError_t hipHostFree(void* pointer) {
  return wait_and_free(pointer, Space::pinned, "hipHostFree");
}

hipError_t hipFreeAsync(void* pointer, hipStream_t stream) {
  if (const hipError_t error = check_stream(stream, "hipFreeAsync")) return error;
  if (pointer == nullptr) return hipSuccess;
  Region* region = buffer_to_free(pointer, Space::device, "hipFreeAsync");
  if (region == nullptr) return hipErrorInvalidValue;
  // It races, as a write would, with any other stream that may still use the buffer.
  const CodeSite& site = host_site();
  begin_operation(stream, "hipFreeAsync", site);
  shadow_access<Use::write>(*region, 0, region->bytes, stamp_now(0, site.number, false));
  end_operation({});
  free_region(*region);
  return hipSuccess;
}

hipError_t hipMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  *free_bytes = free_memory();
  *total_bytes = total_memory();
  return hipSuccess;
}
