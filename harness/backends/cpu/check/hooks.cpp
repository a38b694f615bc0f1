// The calls that the compiler's instrumentation makes. A sanitizer's library would define them.
#include <cstring>

#include "harness/backends/cpu/check/access.hpp"

using kstudy::emulator::check_access;
using kstudy::emulator::check_plain_access;
using kstudy::emulator::Manner;
using kstudy::emulator::Use;

#define KSTUDY_ACCESS_HOOKS(bytes)                                                    \
  void __tsan_read##bytes(void* address) {                                            \
    check_plain_access<Use::read, bytes>(KSTUDY_HOOK_FRAME, address);                 \
  }                                                                                   \
  void __tsan_write##bytes(void* address) {                                           \
    check_plain_access<Use::write, bytes>(KSTUDY_HOOK_FRAME, address);                \
  }                                                                                   \
  void __tsan_volatile_read##bytes(void* address) {                                   \
    check_access<Use::read, Manner::as_volatile>(KSTUDY_HOOK_FRAME, address, bytes);  \
  }                                                                                   \
  void __tsan_volatile_write##bytes(void* address) {                                  \
    check_access<Use::write, Manner::as_volatile>(KSTUDY_HOOK_FRAME, address, bytes); \
  }

extern "C" {

KSTUDY_ACCESS_HOOKS(1)
KSTUDY_ACCESS_HOOKS(2)
KSTUDY_ACCESS_HOOKS(4)
KSTUDY_ACCESS_HOOKS(8)
KSTUDY_ACCESS_HOOKS(16)

void __tsan_read_range(void* address, std::size_t bytes) {
  check_access<Use::read>(KSTUDY_HOOK_FRAME, address, bytes);
}

void __tsan_write_range(void* address, std::size_t bytes) {
  check_access<Use::write>(KSTUDY_HOOK_FRAME, address, bytes);
}

void __tsan_vptr_update(void* address, void*) {
  check_access<Use::write>(KSTUDY_HOOK_FRAME, address, sizeof(void*));
}

void __tsan_init() {}

void __sanitizer_cov_trace_pc() {
  if (kstudy::emulator::GpuThread* thread = kstudy::emulator::current_thread) {
    pass(*thread, place_of(KSTUDY_HOOK_FRAME));
  }
}

// What -fsanitize=alignment passes to its handler.
struct AlignmentCheck {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const void* type;
  std::uint8_t log_alignment;
};

void kstudy_misaligned(const AlignmentCheck* check, std::uintptr_t address) {
  misaligned_access(KSTUDY_HOOK_FRAME, address, std::size_t{1} << check->log_alignment);
  asm volatile("");  // keeps the frame, as in check_access
}

void* kstudy_memcpy(void* to, const void* from, std::size_t bytes) noexcept {
  check_access<Use::read>(KSTUDY_HOOK_FRAME, from, bytes);
  check_access<Use::write>(KSTUDY_HOOK_FRAME, to, bytes);
  return std::memmove(to, from, bytes);
}

[[gnu::alias("kstudy_memcpy")]] void* kstudy_memmove(void*, const void*, std::size_t) noexcept;

void* kstudy_memset(void* to, int value, std::size_t bytes) noexcept {
  check_access<Use::write>(KSTUDY_HOOK_FRAME, to, bytes);
  return std::memset(to, value, bytes);
}
}
