// Device math under its C, C++ and GPU names, and arithmetic with a named rounding.
#include <cmath>

#include "expect.hpp"

namespace {

__device__ bool near(double value, double wanted) { return fabs(value - wanted) < 1e-4; }

// `one` comes from the host so that the device, not the compiler, does the work.
__global__ void library(float one) {
  EXPECT(near(atan2f(one, -1), 2.356194) && near(erff(one), 0.842701) && near(cbrtf(27 * one), 3));
  EXPECT(near(tgammaf(5 * one), 24) && near(hypotf(3 * one, 4), 5) && near(log1pf(one), 0.693147));
  EXPECT(fmodf(7 * one, 4) == 3 && remainderf(7 * one, 4) == -1 && fdimf(one, 3) == 0);
  EXPECT(roundf(2.5F * one) == 3 && lrintf(2.5F * one) == 2 && llroundf(-2.5F * one) == -3);
  EXPECT(ldexpf(3 * one, 4) == 48 && ilogbf(48 * one) == 5 && nextafterf(one, 2) == 1 + 0x1p-23F);
  EXPECT(near(std::sin(one), 0.841471) && near(std::pow(2 * one, 3), 8) && std::abs(-one) == 1);
  EXPECT(near(std::erfc(one), 0.157299) && near(std::log(one + 1.0), 0.693147));
  EXPECT(std::isfinite(one) && std::signbit(-one) && std::copysign(2.0F, -one) == -2);
}

__global__ void through_pointers(float one) {
  float sine, cosine, whole;
  int power, quotient;
  sincosf(one, &sine, &cosine);
  EXPECT(near(sine, 0.841471) && near(cosine, 0.540302));
  __sincosf(-one, &sine, &cosine);
  EXPECT(near(sine, -0.841471) && near(cosine, 0.540302));
  EXPECT(modff(-2.75F * one, &whole) == -0.75F && whole == -2);
  EXPECT(std::frexp(48 * one, &power) == 0.75F && power == 6);
  EXPECT(remquof(23 * one, 4, &quotient) == -1 && quotient % 8 == 6);
}

__global__ void beyond_c(float one) {
  EXPECT(near(rsqrt(4.0 * one), 0.5) && near(rsqrt(4 * one), 0.5) && near(rcbrtf(8 * one), 0.5));
  EXPECT(sinpif(3 * one) == 0 && cospif(one) == -1 && near(sinpif(1.25F * one), -0.707107));
  EXPECT(near(normcdff(one), 0.841345) && near(erfinvf(0.5F * one), 0.476936));
  EXPECT(near(norm3df(one, 2, 2), 3) && near(normcdfinvf(0.975F * one), 1.959964));
  EXPECT(near(__exp10f(one), 10) && near(__log2f(8 * one), 3) && near(__log10f(100 * one), 2));
  EXPECT(near(__powf(2 * one, 3), 8) && near(__sinf(one), 0.841471) && near(__tanf(one), 1.557408));
  EXPECT(near(fdividef(one, 8), 0.125));
}

__global__ void to_nearest(float one) {
  const float above = one + 0x1p-23F;
  EXPECT(__fadd_rn(one, 0x1p-24F) == 1 && __fsub_rn(above, 1) == 0x1p-23F);
  EXPECT(__fmaf_rn(above, above, -1 - 0x1p-22F) == 0x1p-46F && __fmul_rn(above, 2) == 2 + 0x1p-22F);
  EXPECT(__fdiv_rn(one, 4) == 0.25F && __frcp_rn(4 * one) == 0.25F);
  EXPECT(__fsqrt_rn(9 * one) == 3 && __frsqrt_rn(4 * one) == 0.5F);
  EXPECT(__dadd_rn(one, 2) == 3 && __dsub_rn(one, 2) == -1 && __dmul_rn(one, 2) == 2);
  EXPECT(__ddiv_rn(one, 2) == 0.5 && __drcp_rn(2 * one) == 0.5 && __dsqrt_rn(9 * one) == 3);
  EXPECT(__fma_rn(one, 2, 3) == 5);
}

__global__ void conversions(float one, int odd) {
  EXPECT(__float2int_rz(-1.5F * one) == -1 && __float2int_rd(-1.5F * one) == -2);
  EXPECT(__float2int_ru(1.25F * one) == 2 && __float2int_rn(1e20F * one) == 0x7fffffff);
  EXPECT(__double2int_rn(3.5 * one) == 4 && __double2int_rz(3.5 * one) == 3);
  EXPECT(__int2float_rn(odd) == 0x1p24F && __uint2float_rn(odd) == 0x1p24F);
  EXPECT(__ll2float_rn(odd) == 0x1p24F && __int2double_rn(odd) == 0x1p24 + 1);
  EXPECT(__double2float_rn(one + 0x1p-30) == 1);
}

// HIP has the other roundings only as an option, or as names that round to nearest.
__global__ void directed([[maybe_unused]] float one, [[maybe_unused]] int odd) {
#ifndef KSTUDY_BACKEND_AMD
  EXPECT(__fadd_ru(one, 0x1p-30F) == 1 + 0x1p-23F && __fadd_rd(one, -0x1p-30F) == 1 - 0x1p-24F);
  EXPECT(__fsub_rz(-one, 0x1p-30F) == -1 && __fmaf_ru(one, one, 0x1p-60F) == 1 + 0x1p-23F);
  EXPECT(__fdiv_rd(one, 3) == 0x1.555554p-2F && __frcp_ru(3 * one) == 0x1.555556p-2F);
  EXPECT(__fsqrt_rd(2 * one) == 0x1.6a09e6p0F && __fsqrt_ru(2 * one) == 0x1.6a09e8p0F);
  EXPECT(__dadd_ru(one, 0x1p-80) == 1 + 0x1p-52 &&
         __dmul_rz(1 + 0x1p-52, 1.5 * one) == 1.5 + 0x1p-52);
  EXPECT(__int2float_ru(odd) == 0x1p24F + 2 && __ll2float_rd(-odd) == -0x1p24F - 2);
  EXPECT(__ull2double_rz(~0ULL) == 0x1p64 - 2048 &&
         __double2float_ru(one + 0x1p-30) == 1 + 0x1p-23F);
  EXPECT(__float2uint_rn(-one) == 0 && __float2ll_ru(0.25F * one) == 1);
#endif
}

__global__ void vector_operators(int one) {
  const int3 v = make_int3(5, 6, 7) * one;
  EXPECT(v % 4 == make_int3(1, 2, 3) && -v != v && (v & 3) == make_int3(1, 2, 3));
  EXPECT((make_float1(1) + make_float1(2)).x == 3 && (2 * make_longlong2(1, one)).y == 2);
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  library<<<1, 1>>>(1);
  through_pointers<<<1, 1>>>(1);
  beyond_c<<<1, 1>>>(1);
  to_nearest<<<1, 1>>>(1);
  conversions<<<1, 1>>>(1, (1 << 24) + 1);
  directed<<<1, 1>>>(1, (1 << 24) + 1);
  vector_operators<<<1, 1>>>(1);
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, math, launch, "Math and rounding");
