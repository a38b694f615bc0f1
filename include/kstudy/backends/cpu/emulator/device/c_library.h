// The device's side of the C library, math aside. Each overloads the host's function of its name.
#pragma once

#include <emulator/primitives.h>
#include <emulator/qualifiers.h>
#include <kstudy/backends/traits.h>

namespace kstudy::emulator {

template <class T>
__device__ unsigned long long printf_word(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return __builtin_bit_cast(unsigned long long, static_cast<double>(value));
  } else if constexpr (std::is_class_v<T>) {
    return __builtin_bit_cast(detail::Bits<T>, value);
  } else {
    return (unsigned long long)value;  // an integer or a pointer
  }
}

}  // namespace kstudy::emulator

template <class... Argument>
__device__ int printf(const char* format, Argument... arguments) {
  const unsigned long long words[] = {kstudy::emulator::printf_word(arguments)..., 0};
  return __kstudy_printf(format, words, sizeof...(arguments));
}

[[noreturn]] __device__ inline void __assert_fail(const char* assertion, const char*, unsigned,
                                                  const char*) {
  __kstudy_trap("fails the assertion ", assertion);
}
KSTUDY_INTRINSIC __attribute__((noreturn)) void __trap() { __kstudy_trap("calls __trap", ""); }
KSTUDY_INTRINSIC __attribute__((noreturn)) void __brkpt() { __kstudy_trap("calls __brkpt", ""); }
[[noreturn]] __device__ inline void abort() { __kstudy_trap("calls abort", ""); }

__device__ inline void* malloc(std::size_t bytes) { return __kstudy_malloc(bytes); }
__device__ inline void free(void* address) { __kstudy_free(address); }

__device__ inline void* memcpy(void* to, const void* from, std::size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
__device__ inline void* memmove(void* to, const void* from, std::size_t bytes) {
  return __builtin_memmove(to, from, bytes);
}
__device__ inline void* memset(void* to, int value, std::size_t bytes) {
  return __builtin_memset(to, value, bytes);
}

__device__ inline long long clock64() { return __kstudy_special(kstudy::emulator::Special::clock); }
KSTUDY_INTRINSIC long long wall_clock64() { return clock64(); }
__device__ inline long clock() { return clock64(); }
// Emulated time passes only when the clock is read, and a thread that spins yields by itself.
KSTUDY_INTRINSIC void __nanosleep(unsigned) {}
