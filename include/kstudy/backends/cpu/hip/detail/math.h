// Device math beyond the C library's. Fast forms are computed at full precision.
#pragma once

#include <math.h>

#include <type_traits>

template <class A, class B>
  requires(std::is_arithmetic_v<A> && std::is_arithmetic_v<B>)
constexpr std::common_type_t<A, B> min(A a, B b) {
  const std::common_type_t<A, B> x = a;
  const std::common_type_t<A, B> y = b;
  return y < x || x != x ? y : x;  // NOLINT(misc-redundant-expression): as fmin, NaN loses
}

template <class A, class B>
  requires(std::is_arithmetic_v<A> && std::is_arithmetic_v<B>)
constexpr std::common_type_t<A, B> max(A a, B b) {
  const std::common_type_t<A, B> x = a;
  const std::common_type_t<A, B> y = b;
  return y > x || x != x ? y : x;  // NOLINT(misc-redundant-expression): as fmax, NaN loses
}

inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }
inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

// The C library declares these names for its own use, and newer ones the first four as well.
#define rsqrtf kstudy_rsqrtf
#define rsqrt kstudy_rsqrt
#define sinpif kstudy_sinpif
#define cospif kstudy_cospif
inline float rsqrtf(float x) { return static_cast<float>(1 / sqrt(static_cast<double>(x))); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float rsqrt(float x) { return rsqrtf(x); }
inline float sinpif(float x) { return static_cast<float>(sin(M_PI * fmod(x, 2.0))); }
inline float cospif(float x) { return static_cast<float>(cos(M_PI * fmod(x, 2.0))); }
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf

inline float rcbrtf(float x) { return 1 / cbrtf(x); }
inline float normcdff(float x) { return static_cast<float>(erfc(-x * M_SQRT1_2) / 2); }
inline float fdividef(float a, float b) { return a / b; }
inline float __fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline double __dadd_rn(double a, double b) { return a + b; }
inline double __dsub_rn(double a, double b) { return a - b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline double __ddiv_rn(double a, double b) { return a / b; }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
inline double __drcp_rn(double x) { return 1 / x; }
inline double __dsqrt_rn(double x) { return sqrt(x); }

namespace kstudy::emulator {
// A GPU saturates where the host's conversion is undefined.
inline int saturated_int(double x) {
  return isnan(x) ? 0 : static_cast<int>(fmin(fmax(x, -0x1p31), 0x1p31 - 1));
}
}  // namespace kstudy::emulator

inline int __float2int_rn(float x) { return kstudy::emulator::saturated_int(rintf(x)); }
inline int __float2int_rz(float x) { return kstudy::emulator::saturated_int(x); }
inline int __float2int_rd(float x) { return kstudy::emulator::saturated_int(floorf(x)); }
inline int __float2int_ru(float x) { return kstudy::emulator::saturated_int(ceilf(x)); }
inline int __double2int_rn(double x) { return kstudy::emulator::saturated_int(rint(x)); }
inline int __double2int_rz(double x) { return kstudy::emulator::saturated_int(x); }
inline float __int2float_rn(int x) { return static_cast<float>(x); }
inline float __uint2float_rn(unsigned x) { return static_cast<float>(x); }
inline float __ll2float_rn(long long x) { return static_cast<float>(x); }
inline float __double2float_rn(double x) { return static_cast<float>(x); }
inline double __int2double_rn(int x) { return x; }
