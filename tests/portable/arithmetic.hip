// Vector types, __half, device math, bit intrinsics and printf.
#include "expect.hpp"

namespace {

__global__ void store_vectors(float4* vectors) { vectors[0] = make_float4(1, 2, 3, 4); }

__global__ void vectors(const float4* stored) {
  static_assert(alignof(float4) == 16 && alignof(int2) == 8 && sizeof(uchar4) == 4);
  float4 v = __ldg(stored);
  EXPECT(v.x == 1 && v.y == 2 && v.z == 3 && v.w == 4);
  EXPECT(__ldg(reinterpret_cast<const float*>(stored) + 2) == 3);
  v += v * 2.0F - make_float4(1, 1, 1, 1);
  EXPECT(v.x == 2 && v.y == 5 && v.z == 8 && v.w == 11);
  const int2 pair = make_int2(8, 9) / make_int2(2, 3);
  EXPECT(pair.x == 4 && pair.y == 3);
  EXPECT(make_uchar4(1, 2, 3, 255).w == 255 && make_double2(0.5, 1.5).y == 1.5);
  EXPECT(make_uint3(1, 2, 3).z == 3);
}

// `one` comes from the host so that the device, not the compiler, does the work.
__global__ void halves(float one) {
  const __half a = __float2half(1.5F * one);
  const __half b = 2.0F * one;
  EXPECT(__half_as_ushort(a) == 0x3e00);
  EXPECT(__half2float(a + b) == 3.5F && __half2float(__hmul(a, b)) == 3);
  EXPECT(__half2float(__hfma(a, b, a)) == 4.5F && static_cast<float>(__hadd(a, a)) == 3);
  EXPECT(a < b && __hgt(b, a));
  EXPECT(__half2float(__float2half(2049 * one)) == 2048);  // a tie goes to the even neighbour
  const __half2 sums = __hadd2(__floats2half2_rn(one, 2), __halves2half2(a, b));
  EXPECT(__low2float(sums) == 2.5F && __high2float(sums) == 4);
}

__device__ bool near(double value, double wanted) { return fabs(value - wanted) < 1e-4; }

__global__ void math(float one) {
  EXPECT(sqrtf(9 * one) == 3 && near(rsqrtf(4 * one), 0.5) && near(sqrt(2.0 * one), 1.414214));
  EXPECT(near(expf(one), 2.718282) && near(__expf(one), 2.718282) && near(exp2f(3 * one), 8));
  EXPECT(near(logf(2 * one), 0.693147) && near(__logf(2 * one), 0.693147));
  EXPECT(near(sinf(one), 0.841471) && near(__cosf(one), 0.540302) && near(tanhf(one), 0.761594));
  EXPECT(near(powf(2 * one, 5), 32) && near(__fdividef(one, 4), 0.25));
  EXPECT(fmaf(2 * one, 3, 4) == 10 && fabsf(-one) == 1 && __saturatef(2 * one) == 1);
  EXPECT(floorf(-0.5F * one) == -1 && ceilf(0.5F * one) == 1 && __float2int_rn(2.5F * one) == 2);
  EXPECT(fminf(one, 2) == 1 && fmaxf(one, NAN) == 1 && min(one, 2.0F) == 1);
  EXPECT(isnan(sqrtf(-one)) && isinf(one * INFINITY));
  EXPECT(__float_as_int(one) == 0x3f800000 && __uint_as_float(0x40000000) == 2);
}

__global__ void bits(unsigned twelve) {
  EXPECT(__popc(twelve) == 2 && __ffs(static_cast<int>(twelve)) == 3 && __clz(twelve) == 28);
  EXPECT(__brev(twelve) == 0x30000000 && __umulhi(twelve, 1U << 31) == 6);
  EXPECT(__byte_perm(0x33221100, 0x77665544, 0x7410) == 0x77441100);
  EXPECT(min(static_cast<int>(twelve), -1) == -1 && max(twelve, 13U) == 13);
  assert(twelve == 12);
}

__global__ void greet() {
  if (threadIdx.x == 3) printf("thread %u says %.1f\n", threadIdx.x, 2.5);
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  float4* stored = gpu.scratch<float4>(1);
  store_vectors<<<1, 1>>>(stored);
  vectors<<<1, 1>>>(stored);
  halves<<<1, 1>>>(1);
  math<<<1, 1>>>(1);
  bits<<<1, 1>>>(12);
  greet<<<1, 8>>>();
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, arithmetic, launch, "Types, math and printf");
