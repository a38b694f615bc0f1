// __half and __half2. Each operation rounds once, as a GPU's does.
#pragma once

#include <hip/hip_runtime.h>

#include <type_traits>

struct __half {
  unsigned short __x;

  __half() = default;
  KSTUDY_EMULATOR_INLINE __half(const __half&) = default;
  KSTUDY_EMULATOR_INLINE __half& operator=(const __half&) = default;

  template <class Number>
    requires std::is_arithmetic_v<Number>
  KSTUDY_EMULATOR_INLINE __half(Number value)
      : __x(kstudy::emulator::half_from_double(static_cast<double>(value))) {}
  KSTUDY_EMULATOR_INLINE operator float() const { return kstudy::emulator::half_to_float(__x); }

  // Templates, so that the type stays trivially copyable.
  template <class = void>
  __half(const volatile __half& other) : __x(other.__x) {}
  template <class = void>
  void operator=(__half other) volatile {
    __x = other.__x;
  }
  operator float() const volatile { return kstudy::emulator::half_to_float(__x); }
};

struct alignas(4) __half2 {
  __half x, y;
};

using half = __half;
using half2 = __half2;

KSTUDY_EMULATOR_INLINE float __half2float(__half a) { return a; }
KSTUDY_EMULATOR_INLINE __half __float2half(float a) { return a; }
inline __half __float2half_rn(float a) { return a; }
inline __half __double2half(double a) { return a; }
inline __half __int2half_rn(int a) { return a; }
inline int __half2int_rn(__half a) { return __float2int_rn(a); }
inline int __half2int_rz(__half a) { return __float2int_rz(a); }
inline unsigned short __half_as_ushort(__half a) { return a.__x; }
inline short __half_as_short(__half a) { return static_cast<short>(a.__x); }
inline __half __ushort_as_half(unsigned short bits) { return __builtin_bit_cast(__half, bits); }
inline __half __short_as_half(short bits) { return __builtin_bit_cast(__half, bits); }

inline __half2 make_half2(__half x, __half y) { return {x, y}; }
inline __half2 __halves2half2(__half x, __half y) { return {x, y}; }
inline __half2 __half2half2(__half a) { return {a, a}; }
inline __half2 __float2half2_rn(float a) { return {a, a}; }
inline __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
inline __half2 __float22half2_rn(float2 a) { return {a.x, a.y}; }
inline float2 __half22float2(__half2 a) { return {a.x, a.y}; }
inline __half __low2half(__half2 a) { return a.x; }
inline __half __high2half(__half2 a) { return a.y; }
inline float __low2float(__half2 a) { return a.x; }
inline float __high2float(__half2 a) { return a.y; }
inline __half2 __lows2half2(__half2 a, __half2 b) { return {a.x, b.x}; }
inline __half2 __highs2half2(__half2 a, __half2 b) { return {a.y, b.y}; }
inline __half2 __lowhigh2highlow(__half2 a) { return {a.y, a.x}; }

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define KSTUDY_EMULATOR_ARITHMETIC(op, name, pair_name)                                 \
  inline __half operator op(__half a, __half b) { return float(a) op float(b); }        \
  inline __half& operator op##=(__half & a, __half b) { return a = a op b; }            \
  inline __half name(__half a, __half b) { return a op b; }                             \
  inline __half2 operator op(__half2 a, __half2 b) { return {a.x op b.x, a.y op b.y}; } \
  inline __half2& operator op##=(__half2 & a, __half2 b) { return a = a op b; }         \
  inline __half2 pair_name(__half2 a, __half2 b) { return a op b; }
#define KSTUDY_EMULATOR_COMPARISON(op, name)                                   \
  inline bool operator op(__half a, __half b) { return float(a) op float(b); } \
  inline bool name(__half a, __half b) { return a op b && !isunordered(float(a), float(b)); }
// NOLINTEND(bugprone-macro-parentheses)

KSTUDY_EMULATOR_ARITHMETIC(+, __hadd, __hadd2)
KSTUDY_EMULATOR_ARITHMETIC(-, __hsub, __hsub2)
KSTUDY_EMULATOR_ARITHMETIC(*, __hmul, __hmul2)
KSTUDY_EMULATOR_ARITHMETIC(/, __hdiv, __h2div)
KSTUDY_EMULATOR_COMPARISON(==, __heq)
KSTUDY_EMULATOR_COMPARISON(!=, __hne)
KSTUDY_EMULATOR_COMPARISON(<, __hlt)
KSTUDY_EMULATOR_COMPARISON(<=, __hle)
KSTUDY_EMULATOR_COMPARISON(>, __hgt)
KSTUDY_EMULATOR_COMPARISON(>=, __hge)
#undef KSTUDY_EMULATOR_ARITHMETIC
#undef KSTUDY_EMULATOR_COMPARISON

inline __half operator-(__half a) { return __ushort_as_half(a.__x ^ 0x8000); }
inline __half __hneg(__half a) { return -a; }
inline __half2 __hneg2(__half2 a) { return {-a.x, -a.y}; }
inline __half __habs(__half a) { return __ushort_as_half(a.__x & 0x7fff); }
inline bool __hisnan(__half a) { return isnan(float(a)); }
inline bool __hisinf(__half a) { return isinf(float(a)); }
inline __half __hmin(__half a, __half b) { return fminf(a, b); }
inline __half __hmax(__half a, __half b) { return fmaxf(a, b); }
inline __half2 __hmin2(__half2 a, __half2 b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }
inline __half2 __hmax2(__half2 a, __half2 b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }
inline __half __hfma(__half a, __half b, __half c) { return fma(double(a), double(b), double(c)); }
inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}
inline __half hsqrt(__half a) { return sqrtf(a); }
inline __half hrsqrt(__half a) { return rsqrtf(a); }
inline __half hrcp(__half a) { return 1 / float(a); }
inline __half hexp(__half a) { return expf(a); }
inline __half hlog(__half a) { return logf(a); }
