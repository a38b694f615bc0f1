// Arithmetic and conversions in each of the four rounding modes, and casts that keep the bits.
#pragma once

#include <emulator/primitives.h>
#include <emulator/qualifiers.h>

#define KSTUDY_ROUNDED(operation, format, mode, a, b, c)                                   \
  __kstudy_rounded(kstudy::emulator::Rounded::operation, kstudy::emulator::Format::format, \
                   kstudy::emulator::Rounding::mode, a, b, c)

// clang-format off
#define KSTUDY_ARITHMETIC(T, f, fma_name, format, r, mode)                                        \
  __device__ inline T __##f##add_##r(T a, T b) { return KSTUDY_ROUNDED(add, format, mode, a, b, 0); } \
  __device__ inline T __##f##sub_##r(T a, T b) { return __##f##add_##r(a, -b); }                  \
  __device__ inline T __##f##mul_##r(T a, T b) { return KSTUDY_ROUNDED(multiply, format, mode, a, b, 0); } \
  __device__ inline T __##f##div_##r(T a, T b) { return KSTUDY_ROUNDED(divide, format, mode, a, b, 0); } \
  __device__ inline T __##f##rcp_##r(T a) { return __##f##div_##r(1, a); }                        \
  __device__ inline T __##f##sqrt_##r(T a) { return KSTUDY_ROUNDED(sqrt, format, mode, a, 0, 0); } \
  __device__ inline T fma_name##_##r(T a, T b, T c) { return KSTUDY_ROUNDED(fma, format, mode, a, b, c); }

// The machine's conversion to an integer saturates, as a GPU's does.
#define KSTUDY_CONVERSIONS(T, format, r, mode, whole)                                             \
  __device__ inline int __##T##2int_##r(T a) { return whole(a); }                                 \
  __device__ inline unsigned __##T##2uint_##r(T a) { return whole(a); }                           \
  __device__ inline long long __##T##2ll_##r(T a) { return whole(a); }                            \
  __device__ inline unsigned long long __##T##2ull_##r(T a) { return whole(a); }                  \
  __device__ inline T __ll2##T##_##r(long long a) {                                               \
    return KSTUDY_ROUNDED(from_signed, format, mode, __builtin_bit_cast(double, a), 0, 0);        \
  }                                                                                               \
  __device__ inline T __ull2##T##_##r(unsigned long long a) {                                     \
    return KSTUDY_ROUNDED(from_unsigned, format, mode, __builtin_bit_cast(double, a), 0, 0);      \
  }                                                                                               \
  __device__ inline T __int2##T##_##r(int a) { return __ll2##T##_##r(a); }                        \
  __device__ inline T __uint2##T##_##r(unsigned a) { return __ll2##T##_##r(a); }

#define KSTUDY_MODE(r, mode, whole)                   \
  KSTUDY_ARITHMETIC(float, f, __fmaf, f32, r, mode)   \
  KSTUDY_ARITHMETIC(double, d, __fma, f64, r, mode)   \
  KSTUDY_CONVERSIONS(float, f32, r, mode, whole##f)   \
  KSTUDY_CONVERSIONS(double, f64, r, mode, whole)     \
  __device__ inline float __double2float_##r(double a) { return KSTUDY_ROUNDED(convert, f32, mode, a, 0, 0); }
// clang-format on

KSTUDY_MODE(rn, nearest, rint)
KSTUDY_MODE(rz, toward_zero, trunc)
KSTUDY_MODE(rd, down, floor)
KSTUDY_MODE(ru, up, ceil)
#undef KSTUDY_MODE
#undef KSTUDY_CONVERSIONS
#undef KSTUDY_ARITHMETIC

__device__ inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__device__ inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__device__ inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__device__ inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__device__ inline long long __double_as_longlong(double x) {
  return __builtin_bit_cast(long long, x);
}
__device__ inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__device__ inline int __double2loint(double x) { return __double_as_longlong(x); }
__device__ inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__device__ inline double __hiloint2double(int high, int low) {
  return __longlong_as_double(1ULL * unsigned(high) << 32 | unsigned(low));
}
