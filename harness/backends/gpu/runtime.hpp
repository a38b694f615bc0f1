// Checked HIP calls, and owners for what they create.
#pragma once

#include <hip/hip_runtime.h>

#include <memory>
#include <new>
#include <string>
#include <type_traits>

#include "harness/backends/device.hpp"

namespace kstudy::gpu {

inline void require(hipError_t status) {
  if (status == hipSuccess) return;
  (void)hipGetLastError();  // or the next variant would be blamed for it
  if (status == hipErrorOutOfMemory) throw std::bad_alloc();
  throw DeviceError(std::string("the device failed: ") + hipGetErrorString(status));
}

// Releasing fails only on a lost device, which the next checked call reports.
struct Release {
  void operator()(hipEvent_t event) const { (void)hipEventDestroy(event); }
  void operator()(hipStream_t stream) const { (void)hipStreamDestroy(stream); }
};
struct Free {
  bool pinned = false;
  void operator()(void* memory) const { (void)(pinned ? hipHostFree(memory) : hipFree(memory)); }
};

using Event = std::unique_ptr<std::remove_pointer_t<hipEvent_t>, Release>;
using Stream = std::unique_ptr<std::remove_pointer_t<hipStream_t>, Release>;
template <class T>
using Memory = std::unique_ptr<T[], Free>;

inline Event make_event(unsigned flags = hipEventDefault) {
  hipEvent_t event = nullptr;
  require(hipEventCreateWithFlags(&event, flags));
  return Event(event);
}

inline Stream make_side_stream() {
  hipStream_t stream = nullptr;
  require(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  return Stream(stream);
}

template <class T>
Memory<T> allocate(std::size_t count, bool pinned) {
  void* memory = nullptr;
  require(pinned ? hipHostMalloc(&memory, count * sizeof(T), hipHostMallocDefault)
                 : hipMalloc(&memory, count * sizeof(T)));
  return Memory<T>(static_cast<T*>(memory), Free{pinned});
}

}  // namespace kstudy::gpu
