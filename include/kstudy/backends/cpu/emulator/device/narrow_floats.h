// What only device code has of the 16-bit types: conversions in each rounding mode, and atomics.
#pragma once

#include <emulator/device/atomics.h>
#include <emulator/device/rounding.h>

// clang-format off
#define KSTUDY_NARROW_INTEGER(T, word, format, r, mode, Integer, name)                       \
  __device__ inline T __##name##2##word##_##r(Integer a) {                                   \
    return std::is_signed_v<Integer>                                                         \
               ? KSTUDY_ROUNDED(from_signed, format, mode, __longlong_as_double(a), 0, 0)    \
               : KSTUDY_ROUNDED(from_unsigned, format, mode, __longlong_as_double(a), 0, 0); \
  }

#define KSTUDY_NARROW_INTEGERS(T, word, format, r, mode, whole)                           \
  KSTUDY_NARROW_INTEGER(T, word, format, r, mode, short, short)                           \
  KSTUDY_NARROW_INTEGER(T, word, format, r, mode, unsigned short, ushort)                 \
  KSTUDY_NARROW_INTEGER(T, word, format, r, mode, int, int)                               \
  KSTUDY_NARROW_INTEGER(T, word, format, r, mode, unsigned, uint)                         \
  KSTUDY_NARROW_INTEGER(T, word, format, r, mode, long long, ll)                          \
  KSTUDY_NARROW_INTEGER(T, word, format, r, mode, unsigned long long, ull)                \
  __device__ inline short __##word##2short_##r(T a) {                                     \
    return __builtin_elementwise_max(__builtin_elementwise_min(int(whole##f(a)), 32767),  \
                                     -32768);                                             \
  }                                                                                       \
  __device__ inline unsigned short __##word##2ushort_##r(T a) {                           \
    return __builtin_elementwise_min(unsigned(whole##f(a)), 65535U);                      \
  }                                                                                       \
  __device__ inline int __##word##2int_##r(T a) { return whole##f(a); }                   \
  __device__ inline unsigned __##word##2uint_##r(T a) { return whole##f(a); }             \
  __device__ inline long long __##word##2ll_##r(T a) { return whole##f(a); }              \
  __device__ inline unsigned long long __##word##2ull_##r(T a) { return whole##f(a); }

#define KSTUDY_NARROW_DIRECTED(T, word, format, r, mode, whole) \
  KSTUDY_NARROW_INTEGERS(T, word, format, r, mode, whole)       \
  __device__ inline T __float2##word##_##r(float a) { return KSTUDY_ROUNDED(convert, format, mode, a, 0, 0); }

#define KSTUDY_NARROW_DEVICE_CODE(T, word, format, add_one, add_pair)           \
  KSTUDY_NARROW_INTEGERS(T, word, format, rn, nearest, rint)                    \
  KSTUDY_NARROW_DIRECTED(T, word, format, rz, toward_zero, trunc)               \
  KSTUDY_NARROW_DIRECTED(T, word, format, rd, down, floor)                      \
  KSTUDY_NARROW_DIRECTED(T, word, format, ru, up, ceil)                         \
  namespace kstudy::emulator {                                                  \
  template <> inline constexpr Atomic atomic_add<T> = Atomic::add_one;          \
  template <> inline constexpr Atomic atomic_add<T##2> = Atomic::add_pair;      \
  }
// clang-format on
