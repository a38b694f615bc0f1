// The math that GPUs have beyond the C library's. Fast forms are computed at full precision.
#pragma once

#include <emulator/qualifiers.h>
#include <kstudy/backends/traits.h>
#include <math.h>

// For any two numbers, and templates so that a program's own overload wins. A NaN loses.
#define KSTUDY_EXTREME(name, beats)                                                               \
  template <class A, class B,                                                                     \
            kstudy::detail::Where<kstudy::detail::is_number<A> && kstudy::detail::is_number<B>> = \
                0>                                                                                \
  constexpr std::common_type_t<A, B> name(A a, B b) {                                             \
    using T = std::common_type_t<A, B>;                                                           \
    if (__builtin_is_constant_evaluated()) return T(b) beats T(a) || a != a ? T(b) : T(a);        \
    return T(__builtin_elementwise_##name(+T(a), +T(b)));                                         \
  }                                                                                               \
  template <class = void>                                                                         \
  constexpr unsigned u##name(unsigned a, unsigned b) {                                            \
    return name(a, b);                                                                            \
  }                                                                                               \
  template <class = void>                                                                         \
  constexpr long long ll##name(long long a, long long b) {                                        \
    return name(a, b);                                                                            \
  }                                                                                               \
  template <class = void>                                                                         \
  constexpr unsigned long long ull##name(unsigned long long a, unsigned long long b) {            \
    return name(a, b);                                                                            \
  }
KSTUDY_EXTREME(min, <)
KSTUDY_EXTREME(max, >)
#undef KSTUDY_EXTREME

// CUDA has these on the host too. Templates, because newer C libraries declare some of them.
#define KSTUDY_FUNCTION(name, ...)                                                \
  template <class = void>                                                         \
  __host__ __device__ double name(double x) {                                     \
    return __VA_ARGS__;                                                           \
  }                                                                               \
  template <class = void>                                                         \
  __host__ __device__ float name##f(float x) {                                    \
    return name<>(double(x));                                                     \
  }                                                                               \
  template <class Float, kstudy::detail::Where<std::is_same_v<Float, float>> = 0> \
  __host__ __device__ float name(Float x) {                                       \
    return name<>(double(x));                                                     \
  }

namespace kstudy::emulator {
// sin(pi x) for x in [-1, 1], folded so that whole numbers give exactly zero.
__host__ __device__ inline double half_turn_sine(double x) {
  return copysign(sin(M_PI * fmin(fabs(x), 1 - fabs(x))), x);
}
}  // namespace kstudy::emulator

KSTUDY_FUNCTION(rsqrt, 1 / sqrt(x))
KSTUDY_FUNCTION(rcbrt, 1 / cbrt(x))
KSTUDY_FUNCTION(sinpi, kstudy::emulator::half_turn_sine(remainder(x, 2.0)))
KSTUDY_FUNCTION(cospi, kstudy::emulator::half_turn_sine(0.5 - fabs(remainder(x, 2.0))))
KSTUDY_FUNCTION(normcdf, erfc(-x* M_SQRT1_2) / 2)
#undef KSTUDY_FUNCTION

// clang-format off
#define KSTUDY_FUNCTIONS(Real, f)                                                                 \
  __device__ inline Real normcdfinv##f(Real x) { return -M_SQRT2 * erfcinv(2.0 * x); }            \
  __device__ inline Real rhypot##f(Real x, Real y) { return 1 / hypot(double(x), double(y)); }    \
  __device__ inline Real norm3d##f(Real x, Real y, Real z) {                                      \
    return hypot(hypot(double(x), double(y)), double(z));                                         \
  }                                                                                               \
  __device__ inline Real norm4d##f(Real x, Real y, Real z, Real w) {                              \
    return hypot(norm3d(x, y, z), double(w));                                                     \
  }                                                                                               \
  __device__ inline Real rnorm3d##f(Real x, Real y, Real z) { return 1 / norm3d(x, y, z); }       \
  __device__ inline Real rnorm4d##f(Real x, Real y, Real z, Real w) {                             \
    return 1 / norm4d(x, y, z, w);                                                                \
  }                                                                                               \
  __device__ inline void sincospi##f(Real x, Real* sine, Real* cosine) {                          \
    *sine = sinpi(x);                                                                             \
    *cosine = cospi(x);                                                                           \
  }
KSTUDY_FUNCTIONS(double, )
KSTUDY_FUNCTIONS(float, f)
#undef KSTUDY_FUNCTIONS
// clang-format on

__device__ inline float __expf(float x) { return expf(x); }
__device__ inline float __exp10f(float x) { return exp10f(x); }
__device__ inline float __logf(float x) { return logf(x); }
__device__ inline float __log2f(float x) { return log2f(x); }
__device__ inline float __log10f(float x) { return log10f(x); }
__device__ inline float __powf(float x, float y) { return powf(x, y); }
__device__ inline float __sinf(float x) { return sinf(x); }
__device__ inline float __cosf(float x) { return cosf(x); }
__device__ inline float __tanf(float x) { return tanf(x); }
__device__ inline float __tanhf(float x) { return tanhf(x); }
__device__ inline void __sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
__device__ inline float __frsqrt_rn(float x) { return rsqrtf(x); }
__device__ inline float __fdividef(float x, float y) {
#ifdef __CUDA_ARCH__
  if (fabsf(y) > 0x1p126F) return x * copysignf(0, y);  // the reciprocal underflows
#endif
  return x / y;
}
__device__ inline float fdividef(float x, float y) { return x / y; }
__device__ inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
