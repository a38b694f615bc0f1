// CUDA's complex numbers, which are float2 and double2.
#pragma once

#include <cuda_runtime.h>
#include <math.h>

// clang-format off
#define KSTUDY_COMPLEX(Complex, Real, f)                                                   \
  using Complex = Real##2;                                                                 \
  constexpr Complex make_##Complex(Real real, Real imaginary) { return {real, imaginary}; } \
  constexpr Real cuCreal##f(Complex a) { return a.x; }                                     \
  constexpr Real cuCimag##f(Complex a) { return a.y; }                                     \
  constexpr Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                           \
  constexpr Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }     \
  constexpr Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }     \
  constexpr Complex cuCmul##f(Complex a, Complex b) {                                      \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                 \
  }                                                                                        \
  constexpr Complex cuCfma##f(Complex a, Complex b, Complex c) {                           \
    return cuCadd##f(cuCmul##f(a, b), c);                                                  \
  }                                                                                        \
  __host__ __device__ inline Real cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }      \
  __host__ __device__ inline Complex cuCdiv##f(Complex a, Complex b) {                     \
    const Real length = cuCabs##f(b);                                                      \
    return cuCmul##f(a, cuConj##f(b) / length) / length;                                   \
  }
KSTUDY_COMPLEX(cuFloatComplex, float, f)
KSTUDY_COMPLEX(cuDoubleComplex, double, )
#undef KSTUDY_COMPLEX
// clang-format on

using cuComplex = cuFloatComplex;
constexpr cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
constexpr cuDoubleComplex cuComplexFloatToDouble(cuComplex a) { return {a.x, a.y}; }
constexpr cuComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return make_cuComplex(a.x, a.y); }
