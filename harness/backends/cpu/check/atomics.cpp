// Atomics and fences: HIP's, and the compiler's __atomic built-ins, which host code uses too.
#include <cstring>

#include "harness/backends/cpu/check/access.hpp"
#include "harness/backends/cpu/run/kernel.hpp"

namespace kstudy::emulator {

void fence(bool device_wide) {
  const GpuThread& thread = kernel_thread("a fence");
  order_fence(thread.number, device_wide);
  stop_endless_signalling(thread, site_of(KSTUDY_HOOK_FRAME));
  asm volatile("");  // keeps the frame, as in check_access
}

void begin_atomic(const volatile void* pointer, void* old_value, std::size_t bytes, bool reads,
                  bool compares) {
  GpuThread& thread = kernel_thread("an atomic");
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if ((address & (bytes - 1)) != 0) misaligned_access(KSTUDY_HOOK_FRAME, address, bytes);
  // The turn must not end before end_atomic, so it ends now if it is nearly over.
  pass(thread, place_of(KSTUDY_HOOK_FRAME));
  if (thread.trail.limit - thread.trail.write < 64) suspend(thread, Wait::turn);
  if (compares) site_of(KSTUDY_HOOK_FRAME).compares = true;
  if (reads) {
    check_access<Use::atomic, Manner::as_atomic>(KSTUDY_HOOK_FRAME, pointer, bytes);
  } else {
    check_access<Use::atomic, Manner::as_atomic_store>(KSTUDY_HOOK_FRAME, pointer, bytes);
  }
  std::memcpy(old_value, const_cast<const void*>(pointer), bytes);
}

void end_atomic(volatile void* address, const void* new_value, std::size_t bytes) {
  std::memcpy(const_cast<void*>(address), new_value, bytes);
}

namespace {

void fence_if_release(int order) {
  const int strength = order & 0xff;
  if (current_thread != nullptr && strength >= __ATOMIC_RELEASE)
    order_fence(current_thread->number, true);
}

template <Manner manner = Manner::as_atomic>
[[gnu::always_inline]] inline void check_update(const Frame* frame, const volatile void* address,
                                                std::size_t bytes, int order) {
  fence_if_release(order);
  check_access<Use::atomic, manner>(frame, address, bytes);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define KSTUDY_FETCH_HOOK(bits, T, name)                                    \
  T __tsan_atomic##bits##_##name(volatile T* address, T value, int order) { \
    check_update(KSTUDY_HOOK_FRAME, address, sizeof(T), order);             \
    return __atomic_##name(address, value, __ATOMIC_SEQ_CST);               \
  }

#define KSTUDY_COMPARE_HOOK(bits, T, name)                                                       \
  bool __tsan_atomic##bits##_##name(volatile T* address, T* expected, T value, int order, int) { \
    check_update(KSTUDY_HOOK_FRAME, address, sizeof(T), order);                                  \
    return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST,        \
                                       __ATOMIC_SEQ_CST);                                        \
  }

#define KSTUDY_ATOMIC_HOOKS(bits, T)                                                     \
  T __tsan_atomic##bits##_load(const volatile T* address, int) {                         \
    check_access<Use::read, Manner::as_atomic>(KSTUDY_HOOK_FRAME, address, sizeof(T));   \
    return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                   \
  }                                                                                      \
  T __tsan_atomic##bits##_exchange(volatile T* address, T value, int order) {            \
    check_update<Manner::as_atomic_store>(KSTUDY_HOOK_FRAME, address, sizeof(T), order); \
    return __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST);                        \
  }                                                                                      \
  void __tsan_atomic##bits##_store(volatile T* address, T value, int order) {            \
    check_update<Manner::as_atomic_store>(KSTUDY_HOOK_FRAME, address, sizeof(T), order); \
    __atomic_store_n(address, value, __ATOMIC_SEQ_CST);                                  \
  }                                                                                      \
  KSTUDY_FETCH_HOOK(bits, T, fetch_add)                                                  \
  KSTUDY_FETCH_HOOK(bits, T, fetch_sub)                                                  \
  KSTUDY_FETCH_HOOK(bits, T, fetch_and)                                                  \
  KSTUDY_FETCH_HOOK(bits, T, fetch_or)                                                   \
  KSTUDY_FETCH_HOOK(bits, T, fetch_xor)                                                  \
  KSTUDY_FETCH_HOOK(bits, T, fetch_nand)                                                 \
  KSTUDY_COMPARE_HOOK(bits, T, compare_exchange_strong)                                  \
  KSTUDY_COMPARE_HOOK(bits, T, compare_exchange_weak)
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

KSTUDY_ATOMIC_HOOKS(8, std::uint8_t)
KSTUDY_ATOMIC_HOOKS(16, std::uint16_t)
KSTUDY_ATOMIC_HOOKS(32, std::uint32_t)
KSTUDY_ATOMIC_HOOKS(64, std::uint64_t)

void __tsan_atomic_thread_fence(int order) {
  fence_if_release(order);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __tsan_atomic_signal_fence(int) {}  // the call itself keeps the compiler from reordering
}

}  // namespace kstudy::emulator
