// The host calls that allocate, register and free.
#include <fmt/core.h>

#include <new>
#include <utility>

#include "emulator/runtime/runtime.hpp"

using namespace kstudy::emulator;

namespace {

Region new_region(const Runtime& r, std::size_t bytes, Space space) {
  return {.bytes = bytes,
          .space = space,
          .name = "a buffer from " + name_of(Actor{r.call_place(), r.call_name()}),
          .allocated_at = r.call_place()};
}

void allocate(Runtime& r, void** pointer, std::size_t bytes, Space space) {
  answer(pointer) = nullptr;
  if (bytes == 0) return;
  Memory& memory = r.device.memory;
  try {
    // Code that the emulator does not see, such as a library's, often fills pinned memory.
    const Region& region = space == Space::pinned
                               ? memory.allocate(new_region(r, bytes, space))
                               : memory.allocate_undefined(new_region(r, bytes, space));
    *pointer = reinterpret_cast<void*>(region.begin);
  } catch (const std::bad_alloc&) {
    throw Failure{hipErrorOutOfMemory, fmt::format("cannot get {} bytes", bytes)};
  }
}

hipError_t allocate(const char* name, void** pointer, std::size_t bytes, Space space) {
  return host_call(name, [&](Runtime& r) { allocate(r, pointer, bytes, space); });
}

void allocate_rows(Runtime& r, void** pointer, std::size_t& pitch, hipExtent extent) {
  pitch = (extent.width + 511) / 512 * 512;
  std::size_t bytes = 0;
  const bool too_many = pitch < extent.width ||
                        __builtin_mul_overflow(pitch, extent.height, &bytes) ||
                        __builtin_mul_overflow(bytes, extent.depth, &bytes);
  allocate(r, pointer, too_many ? SIZE_MAX : bytes, Space::device);
}

// The host code's own live buffer that begins here.
Region& buffer_to_free(Runtime& r, void* pointer, bool on_host) {
  const auto refuse = [](const std::string& what) {
    return Failure{hipErrorInvalidValue, "got " + what, Failure::Kind::misuse};
  };
  Region* region = r.device.memory.at(address_of(pointer));
  if (region != nullptr && region->owned_by_harness) {
    throw refuse(region->name + ", which belongs to the harness");
  }
  if (region == nullptr || region->allocated_at == nullptr || region->space == Space::heap ||
      r.registered.contains(region->begin) || (on_host && region->space != Space::pinned)) {
    throw refuse("a pointer that is not one that it can free");
  }
  if (region->freed) throw refuse(region->name + ", which has been freed already");
  return *region;
}

hipError_t wait_and_free(const char* name, void* pointer, bool on_host) {
  return host_call(name, [&](Runtime& r) {
    if (pointer == nullptr) return;
    Region& region = buffer_to_free(r, pointer, on_host);
    r.device.streams.host_waits_for_device();
    r.device.memory.free(region);
  });
}

// Null for ordinary host memory.
Region* region_holding(Runtime& r, const void* pointer) {
  r.modules.variable(address_of(pointer));  // a managed one has a region once it is loaded
  Region* region = r.device.memory.near(address_of(pointer));
  return region != nullptr && region->holds(address_of(pointer), 1) ? region : nullptr;
}

// Managed memory has one place here, so advice on where to keep it changes nothing.
hipError_t advise(const char* name, const void* pointer, std::size_t bytes, hipStream_t stream) {
  return host_call(name, [&](Runtime& r) {
    r.stream(stream);
    const Region* region = region_holding(r, pointer);
    if (region == nullptr || region->space != Space::managed) {
      throw Failure{hipErrorInvalidValue, "needs managed memory"};
    }
    if (!region->holds(address_of(pointer), bytes)) {
      throw Failure{hipErrorInvalidValue,
                    "got " + describe_range(*region, address_of(pointer), bytes)};
    }
  });
}

}  // namespace

hipError_t hipMalloc(void** pointer, std::size_t bytes) {
  return allocate(__func__, pointer, bytes, Space::device);
}
hipError_t hipMallocManaged(void** pointer, std::size_t bytes, unsigned) {
  return allocate(__func__, pointer, bytes, Space::managed);
}
hipError_t hipHostMalloc(void** pointer, std::size_t bytes, unsigned) {
  return allocate(__func__, pointer, bytes, Space::pinned);
}
hipError_t hipHostAlloc(void** pointer, std::size_t bytes, unsigned) {
  return allocate(__func__, pointer, bytes, Space::pinned);
}
hipError_t hipMallocHost(void** pointer, std::size_t bytes) {
  return allocate(__func__, pointer, bytes, Space::pinned);
}

hipError_t hipMallocAsync(void** pointer, std::size_t bytes, hipStream_t stream) {
  return host_call(__func__, [&](Runtime& r) {
    const Call call = r.call_on(stream);
    allocate(r, pointer, bytes, Space::device);
    if (bytes == 0) return;
    // It races, as a write would, with another stream that does not wait for it.
    Region& region = *r.device.memory.at(address_of(*pointer));
    std::optional<Tally> uncounted = std::exchange(r.device.tally, std::nullopt);
    r.device.transfer(call, {.to = {region.begin, bytes, &region}, .fill = 0xff, .width = bytes});
    r.device.tally.swap(uncounted);
    region.definedness.undefine_all();
  });
}

hipError_t hipMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                          std::size_t height) {
  return host_call(
      __func__, [&](Runtime& r) { allocate_rows(r, pointer, answer(pitch), {width, height, 1}); });
}

hipError_t hipMalloc3D(hipPitchedPtr* pointer, hipExtent extent) {
  return host_call(__func__, [&](Runtime& r) {
    answer(pointer) = {.xsize = extent.width, .ysize = extent.height};
    allocate_rows(r, &pointer->ptr, pointer->pitch, extent);
  });
}

// It takes pinned memory too, as on AMD.
hipError_t hipFree(void* pointer) { return wait_and_free(__func__, pointer, false); }
hipError_t hipHostFree(void* pointer) { return wait_and_free(__func__, pointer, true); }
hipError_t hipFreeHost(void* pointer) { return wait_and_free(__func__, pointer, true); }

hipError_t hipFreeAsync(void* pointer, hipStream_t stream) {
  return host_call(__func__, [&](Runtime& r) {
    const Call call = r.call_on(stream);
    if (pointer == nullptr) return;
    Region& region = buffer_to_free(r, pointer, false);
    if (r.supervisor->admits(call)) r.device.free_in_stream(call, region);
    if (!region.freed) r.device.memory.free(region);
  });
}

hipError_t hipHostRegister(void* pointer, std::size_t bytes, unsigned) {
  return host_call(__func__, [&](Runtime& r) {
    if (pointer == nullptr || bytes == 0) throw Failure{hipErrorInvalidValue, "got no memory"};
    const auto& regions = r.device.memory.regions();
    const auto next = regions.lower_bound(address_of(pointer));
    if (region_holding(r, pointer) != nullptr ||
        (next != regions.end() && next->first - address_of(pointer) < bytes)) {
      throw Failure{hipErrorHostMemoryAlreadyRegistered, "got memory that the device has already"};
    }
    Region region = new_region(r, bytes, Space::pinned);
    region.begin = address_of(pointer);
    r.registered.insert(r.device.memory.adopt(std::move(region)).begin);
  });
}

hipError_t hipHostUnregister(void* pointer) {
  return host_call(__func__, [&](Runtime& r) {
    if (r.registered.erase(address_of(pointer)) == 0) {
      throw Failure{hipErrorHostMemoryNotRegistered, "got memory that is not registered"};
    }
    r.device.streams.host_waits_for_device();
    r.device.memory.free(*r.device.memory.at(address_of(pointer)));
  });
}

hipError_t hipHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned) {
  return host_call(__func__, [&](Runtime& r) {
    const Region* region = region_holding(r, host_pointer);
    if (region == nullptr || !region->host_can_access()) {
      throw Failure{hipErrorInvalidValue, "needs pinned or registered memory"};
    }
    answer(device_pointer) = host_pointer;
  });
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  return host_call(__func__, [&](Runtime& r) {
    const Region* region = region_holding(r, pointer);
    const hipMemoryType type = region == nullptr                 ? hipMemoryTypeUnregistered
                               : region->space == Space::pinned  ? hipMemoryTypeHost
                               : region->space == Space::managed ? hipMemoryTypeManaged
                                                                 : hipMemoryTypeDevice;
    void* const address = const_cast<void*>(pointer);
    answer(attributes) = {.type = type,
                          .devicePointer = region != nullptr ? address : nullptr,
                          .hostPointer = type != hipMemoryTypeDevice ? address : nullptr,
                          .isManaged = type == hipMemoryTypeManaged};
  });
}

hipError_t hipMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  return host_call(__func__, [&](Runtime& r) {
    answer(free_bytes) = r.device.memory.free_bytes();
    answer(total_bytes) = Memory::total_bytes();
  });
}

hipError_t hipMemPrefetchAsync(const void* pointer, std::size_t bytes, int, hipStream_t stream) {
  return advise(__func__, pointer, bytes, stream);
}
hipError_t hipMemAdvise(const void* pointer, std::size_t bytes, hipMemoryAdvise, int) {
  return advise(__func__, pointer, bytes, nullptr);
}
hipError_t hipStreamAttachMemAsync(hipStream_t stream, void* pointer, std::size_t bytes, unsigned) {
  return advise(__func__, pointer, bytes, stream);
}

// There is one pool, and how much it keeps for reuse affects only speed.
hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t* pool, int) {
  return host_call(__func__,
                   [&](Runtime& r) { answer(pool) = reinterpret_cast<hipMemPool_t>(&r); });
}
hipError_t hipMemPoolTrimTo(hipMemPool_t, std::size_t) { return hipSuccess; }
hipError_t hipMemPoolSetAttribute(hipMemPool_t, hipMemPoolAttr, void*) { return hipSuccess; }

hipError_t hipDeviceReset() {
  return host_call(__func__, [](Runtime& r) {
    std::vector<std::uintptr_t> buffers;
    for (const auto& [begin, region] : r.device.memory.regions()) {
      if (region.owned_by_harness) {
        r.refuse(fmt::format("{} would free the harness's buffers", r.call_name()));
      }
      if (region.allocated_at != nullptr && !region.freed) buffers.push_back(begin);
    }
    r.device.streams.host_waits_for_device();
    for (const std::uintptr_t begin : buffers) r.device.memory.free(*r.device.memory.at(begin));
    r.registered.clear();
    r.events.clear();
    r.modules.reset_variables();
    r.kernel_error = r.thread().last_error = hipSuccess;
  });
}
