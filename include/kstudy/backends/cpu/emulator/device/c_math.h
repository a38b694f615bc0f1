// The device's side of <math.h>. The C++ library builds its overloads on the compiler's built-ins,
// some of which come back here by their C names.
#pragma once

#include <emulator/primitives.h>
#include <emulator/qualifiers.h>

// clang-format off
// One instruction of the machine.
#define KSTUDY_EXACT(name)                                                  \
  __device__ inline double name(double x) { return __builtin_##name(x); }   \
  __device__ inline float name##f(float x) { return __builtin_##name##f(x); }
#define KSTUDY_EXACT2(name)                                                               \
  __device__ inline double name(double x, double y) { return __builtin_##name(x, y); }    \
  __device__ inline float name##f(float x, float y) { return __builtin_##name##f(x, y); }
// Computed by the host's library as a double.
#define KSTUDY_LIBRARY(name)                                                    \
  __device__ inline double name(double x) { return __kstudy_math(#name, x, 0); } \
  __device__ inline float name##f(float x) { return __kstudy_math(#name, x, 0); }
#define KSTUDY_LIBRARY2(name)                                                              \
  __device__ inline double name(double x, double y) { return __kstudy_math(#name, x, y); } \
  __device__ inline float name##f(float x, float y) { return __kstudy_math(#name, x, y); }
// The rest, in terms of those. `f` is the suffix of the functions for Real.
#define KSTUDY_DERIVED(Real, f)                                                                    \
  __device__ inline Real fma##f(Real x, Real y, Real z) { return __builtin_fma##f(x, y, z); }      \
  __device__ inline Real fdim##f(Real x, Real y) { return x <= y ? 0 : x - y; }                    \
  __device__ inline Real nearbyint##f(Real x) { return rint##f(x); }                               \
  __device__ inline long lrint##f(Real x) { return rint##f(x); }                                   \
  __device__ inline long long llrint##f(Real x) { return rint##f(x); }                             \
  __device__ inline long lround##f(Real x) { return round##f(x); }                                 \
  __device__ inline long long llround##f(Real x) { return round##f(x); }                           \
  __device__ inline int ilogb##f(Real x) { return x == x ? int(logb##f(x)) : -__INT_MAX__ - 1; }   \
  __device__ inline Real nan##f(const char*) { return __builtin_nan##f(""); }                      \
  __device__ inline Real nextafter##f(Real x, Real y) { return __kstudy_math("nextafter" #f, x, y); } \
  __device__ inline Real ldexp##f(Real x, int n) { return __kstudy_math("ldexp", x, n); }          \
  __device__ inline Real scalbn##f(Real x, int n) { return ldexp##f(x, n); }                       \
  __device__ inline Real scalbln##f(Real x, long n) { return ldexp##f(x, int(double(n))); }        \
  __device__ inline Real jn##f(int n, Real x) { return __kstudy_math("jn", n, x); }                \
  __device__ inline Real yn##f(int n, Real x) { return __kstudy_math("yn", n, x); }                \
  __device__ inline void sincos##f(Real x, Real* sine, Real* cosine) {                             \
    *sine = sin##f(x);                                                                             \
    *cosine = cos##f(x);                                                                           \
  }                                                                                                \
  __device__ inline Real modf##f(Real x, Real* whole) {                                            \
    *whole = trunc##f(x);                                                                          \
    return copysign##f(__builtin_isinf(x) ? 0 : x - trunc##f(x), x);                               \
  }                                                                                                \
  __device__ inline Real frexp##f(Real x, int* exponent) {                                         \
    const int power = x != 0 && __builtin_isfinite(x) ? ilogb##f(x) + 1 : 0;                       \
    *exponent = power;                                                                             \
    return ldexp##f(x, -power);                                                                    \
  }                                                                                                \
  __device__ inline Real remquo##f(Real x, Real y, int* quotient) { /* its low three bits */       \
    const double near = fmod(x, 8.0 * y);                                                          \
    *quotient = int(rint((near - remainder(near, y)) / y)) % 8;                                    \
    return remainder##f(x, y);                                                                     \
  }
// The compiler calls these for (a + bi) * (c + di) and (a + bi) / (c + di), as in std::complex.
#define KSTUDY_COMPLEX(Real, size)                                                            \
  __device__ inline _Complex Real __mul##size##c3(Real a, Real b, Real c, Real d) {           \
    return {a * c - b * d, a * d + b * c};                                                    \
  }                                                                                           \
  __device__ inline _Complex Real __div##size##c3(Real a, Real b, Real c, Real d) {           \
    const Real length = hypot(c, d);                                                          \
    return __mul##size##c3(a, b, c / length, -d / length) / length;                           \
  }

extern "C" {
KSTUDY_EXACT(sqrt) KSTUDY_EXACT(fabs) KSTUDY_EXACT(floor) KSTUDY_EXACT(ceil) KSTUDY_EXACT(trunc)
KSTUDY_EXACT(round) KSTUDY_EXACT(rint) KSTUDY_EXACT2(fmin) KSTUDY_EXACT2(fmax)
KSTUDY_EXACT2(copysign)

KSTUDY_LIBRARY(sin) KSTUDY_LIBRARY(asin) KSTUDY_LIBRARY(sinh) KSTUDY_LIBRARY(asinh)
KSTUDY_LIBRARY(cos) KSTUDY_LIBRARY(acos) KSTUDY_LIBRARY(cosh) KSTUDY_LIBRARY(acosh)
KSTUDY_LIBRARY(tan) KSTUDY_LIBRARY(atan) KSTUDY_LIBRARY(tanh) KSTUDY_LIBRARY(atanh)
KSTUDY_LIBRARY(exp) KSTUDY_LIBRARY(exp2) KSTUDY_LIBRARY(exp10) KSTUDY_LIBRARY(expm1)
KSTUDY_LIBRARY(log) KSTUDY_LIBRARY(log2) KSTUDY_LIBRARY(log10) KSTUDY_LIBRARY(log1p)
KSTUDY_LIBRARY(erf) KSTUDY_LIBRARY(erfc) KSTUDY_LIBRARY(erfinv) KSTUDY_LIBRARY(erfcinv)
KSTUDY_LIBRARY(j0) KSTUDY_LIBRARY(j1) KSTUDY_LIBRARY(y0) KSTUDY_LIBRARY(y1)
KSTUDY_LIBRARY(logb) KSTUDY_LIBRARY(cbrt) KSTUDY_LIBRARY(tgamma) KSTUDY_LIBRARY(lgamma)
KSTUDY_LIBRARY2(pow) KSTUDY_LIBRARY2(atan2) KSTUDY_LIBRARY2(hypot) KSTUDY_LIBRARY2(fmod)
KSTUDY_LIBRARY2(remainder)

KSTUDY_DERIVED(double, )
KSTUDY_DERIVED(float, f)
KSTUDY_COMPLEX(float, s)
KSTUDY_COMPLEX(double, d)

__device__ inline int abs(int x) { return __builtin_elementwise_abs(x); }
__device__ inline long labs(long x) { return __builtin_elementwise_abs(x); }
__device__ inline long long llabs(long long x) { return __builtin_elementwise_abs(x); }
}
// clang-format on

#undef KSTUDY_EXACT
#undef KSTUDY_EXACT2
#undef KSTUDY_LIBRARY
#undef KSTUDY_LIBRARY2
#undef KSTUDY_DERIVED
#undef KSTUDY_COMPLEX

// The C++ library's own forms of these are for the host alone.
__device__ inline long abs(long x) { return labs(x); }
__device__ inline long long abs(long long x) { return llabs(x); }
__device__ inline float modf(float x, float* whole) { return modff(x, whole); }
__device__ inline float frexp(float x, int* exponent) { return frexpf(x, exponent); }
__device__ inline float remquo(float x, float y, int* quotient) { return remquof(x, y, quotient); }
__device__ inline void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
