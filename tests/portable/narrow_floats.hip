// __half and bfloat16, and their pairs.
#include <hip/hip_bf16.h>

#include "expect.hpp"

namespace {

__device__ bool is(__half value, float wanted) { return __half2float(value) == wanted; }
__device__ bool is(__half2 pair, float low, float high) {
  return __low2float(pair) == low && __high2float(pair) == high;
}

// `one` comes from the host so that the device, not the compiler, does the work.
__global__ void half_conversions(float one) {
  EXPECT(is(__float2half_rn(65520 * one), INFINITY) && is(__int2half_rn(2051 * one), 2052));
  EXPECT(is(__double2half(one + 0x1p-10), 1 + 0x1p-10F));
  EXPECT(__half2int_rn(2.5F * one) == 2 && __half2int_rz(-1.75F * one) == -1);
  EXPECT(__half_as_short(-2 * one) == -0x4000 && is(__short_as_half(0x3c00), 1));
  EXPECT(is(__ushort_as_half(1), 0x1p-24F));
  EXPECT(is(__float2half_rd(one - 0x1p-20F), 1 - 0x1p-11F));
}

__global__ void half_arithmetic(float one) {
  const __half two = 2 * one, three = 3 * one, nan = NAN * one;
  EXPECT(is(__hsub(two, three), -1) && is(__hdiv(three, two), 1.5F) && is(three / two * -two, -3));
  EXPECT(is(__hneg(two), -2) && is(__habs(-two), 2));
  EXPECT(is(__hmin(two, three), 2) && is(__hmax(nan, three), 3));
  EXPECT(__heq(two, two) && __hne(two, three) && __hlt(two, three) && __hle(two, two));
  EXPECT(__hge(three, two) && two != nan && __hisnan(nan) && __hisinf(two * __half(6e4F)));
  EXPECT(is(hsqrt(two + two), 2) && is(hrsqrt(two + two), 0.5F) && is(hrcp(two), 0.5F));
  EXPECT(is(hexp(two - two), 1) && is(hlog(three - two), 0));
  __half sum = two;
  sum += three;
  EXPECT(is(sum, 5));
}

__global__ void half_pairs(float one) {
  const __half2 a = make_half2(one, 2 * one), b = __float22half2_rn(make_float2(4, -8));
  EXPECT(is(__hsub2(a, b), -3, 10) && is(__hmul2(a, b), 4, -16) && is(__h2div(b, a), 4, -4));
  EXPECT(is(__hfma2(a, b, a), 5, -14) && is(__hneg2(a), -1, -2) && is(a * a + b, 5, -4));
  EXPECT(is(__hmin2(a, b), 1, -8) && is(__hmax2(a, b), 4, 2));
  EXPECT(is(__lows2half2(a, b), 1, 4) && is(__highs2half2(a, b), 2, -8));
  EXPECT(is(__lowhigh2highlow(a), 2, 1) && is(__half2half2(__high2half(a)), 2, 2));
  EXPECT(is(__float2half2_rn(one), 1, 1) && is(__low2half(b), 4) && __half22float2(b).y == -8);
}

__global__ void bfloats(float one) {
  const __hip_bfloat16 tie = (1 + 0x1p-8F) * one, above_tie = (1 + 0x1p-8F + 0x1p-20F) * one;
  EXPECT(static_cast<float>(tie) == 1 && __bfloat162float(above_tie) == 1 + 0x1p-7F);
  EXPECT(__bfloat162float(__double2bfloat16(one + 0x1p-8 + 0x1p-40)) == 1 + 0x1p-7F);
  EXPECT(__bfloat162float(__shfl_xor(__float2bfloat16(threadIdx.x), 1)) == (threadIdx.x ^ 1));
  // CUDA 12.0 has no arithmetic on bfloat16 before sm_80.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
  const __hip_bfloat16 three = __float2bfloat16(3 * one);
  EXPECT(__bfloat16_as_ushort(three) == 0x4040 && __bfloat162float(three * three - tie) == 8);
  EXPECT(__bfloat162float(__hfma(three, three, tie)) == 10 && __hgt(three, tie));
  const __hip_bfloat162 pair =
      __hadd2(__float22bfloat162_rn(make_float2(one, 256)), __bfloat162bfloat162(tie));
  EXPECT(__low2float(pair) == 2 && __high2float(pair) == 256);
#endif
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  EXPECT_ON_HOST(__half2float(__float2half(2049)) == 2048);
  EXPECT_ON_HOST(__bfloat162float(__float2bfloat16(259)) == 260);
  half_conversions<<<1, 1>>>(1);
  half_arithmetic<<<1, 1>>>(1);
  half_pairs<<<1, 1>>>(1);
  bfloats<<<1, 2>>>(1);
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, narrow_floats, launch, "Half and bfloat16");
