// What happens before every load and store of a variant.
#pragma once

#include <span>

#include "harness/backends/cpu/check/shadow.hpp"
#include "harness/backends/cpu/check/windows.hpp"
#include "harness/backends/cpu/run/fibers.hpp"

namespace kstudy::emulator {

// Set on the thread that runs a launch function, while that function's own code runs.
[[gnu::tls_model("local-exec")]] inline constinit thread_local bool watching_host = false;
// Host code may write this only once the timer has started.
inline constinit std::span<const std::span<const std::byte>> timed_outputs;

enum class Manner : std::uint8_t {
  plain,
  as_volatile,
  as_atomic,
  as_atomic_store,  // does not look at the old value
};

template <Use use, Manner manner>
void kernel_access(GpuThread& thread, const Frame* frame, std::uintptr_t address,
                   std::size_t bytes);
void stop_endless_signalling(const GpuThread& thread, const CodeSite& site);
void host_access(const Frame* frame, std::uintptr_t address, std::size_t bytes, Use use);
void misaligned_access(const Frame* frame, std::uintptr_t address, std::size_t alignment);

// `frame` is that of the hook, which must not have returned: the empty statement stops the compiler
// from turning these calls into jumps.
template <Use use, Manner manner = Manner::plain>
[[gnu::always_inline]] inline void check_access(const Frame* frame, const volatile void* pointer,
                                                std::size_t bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if (GpuThread* thread = current_thread) {
    if (is_thread_local_memory(address)) return;
    kernel_access<use, manner>(*thread, frame, address, bytes);
  } else if (watching_host) {
    host_access(frame, address, bytes, use);
  }
  asm volatile("");
}

// A store by a lane that holds an absent lane's value needs the full check.
template <Use use>
[[gnu::always_inline]] inline bool may_use(const Window& window, const Frame* frame,
                                           const GpuThread& thread) {
  return window.belongs_to(frame) && (use == Use::read || thread.absent_value.site == nullptr);
}

// Out of line, so that the hook itself has no registers to save.
template <Use use, std::size_t bytes>
[[gnu::noinline]] void check_outside_window(const Frame* frame, const void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  Window& window = window_of(frame);
  if (current_thread == nullptr || !may_use<use>(window, frame, *current_thread) ||
      !move_window<use, bytes>(window, address) ||
      !record_in_window<use, bytes>(window, address, current_thread->number)) {
    check_access<use>(frame, pointer, bytes);
  }
}

template <Use use, std::size_t bytes>
[[gnu::always_inline]] inline void check_plain_access(const Frame* frame, const void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if (is_thread_local_memory(address)) return;
  if (const GpuThread* thread = current_thread) {
    const Window& window = window_of(frame);
    if (may_use<use>(window, frame, *thread) &&
        record_in_window<use, bytes>(window, address, thread->number)) {
      return;
    }
  } else if (!watching_host) {
    return;
  }
  check_outside_window<use, bytes>(frame, pointer);
  asm volatile("");
}

}  // namespace kstudy::emulator
