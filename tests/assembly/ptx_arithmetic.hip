// The PTX instructions that only compute, and PTX's syntax.
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#include "operands.hpp"

namespace {

__global__ void integers() {
  EXPECT(WORD("add.sat.s32 %0, %1, %2;", 0x7ffffff0, 99) == 0x7fffffff);
  EXPECT(WORD("sub.sat.s32 %0, %1, %2;", 0x80000005, 9) == 0x80000000);
  EXPECT(WORD("mul.hi.s32 %0, %1, %2;", -2U, 0x40000000) == -1U);
  EXPECT(WORD("mul.hi.u32 %0, %1, %2;", -2U, 0x40000000) == 0x3fffffff);
  EXPECT(LONG("mul.hi.s64 %0, %1, %2;", -8ULL, 1ULL << 62) == -2ULL);
  EXPECT(LONG("mad.wide.s32 %0, -3, 0x40000000, %1;", 1) == 0xffffffff40000001);
  EXPECT(WORD("mul24.lo.s32 %0, %1, %2;", 0x01ffffff, 5) == -5U);
  EXPECT(WORD("mad24.hi.u32 %0, %1, %2, %3;", 0x800000, 0x600, 1) == 0x30001);
  EXPECT(WORD("div.s32 %0, %1, %2;", -7U, 2) == -3U);
  EXPECT(WORD("rem.u32 %0, %1, %2;", -7U, 16) == 9);
  EXPECT(WORD("min.s32 %0, %1, %2;", -1U, 1) == -1U);
  EXPECT(WORD("min.u32 %0, %1, %2;", -1U, 1) == 1);
  EXPECT(WORD("abs.s32 %0, %1;", -5U) == 5);
  EXPECT(WORD("sad.s32 %0, %1, %2, %3;", -3U, 4, 100) == 107);
  EXPECT(WORD("dp4a.s32.u32 %0, %1, %2, %3;", 0xff020304, 0xff010101, 1000) == 754);
  EXPECT(WORD("dp2a.hi.u32.s32 %0, %1, %2, 0;", 0x00020100, 0xff030000) == 766);
  EXPECT(WORD("vshr.u32.u32.u32.clamp.add %0, %1, %2, %3;", 64, 3, 1) == 9);
}

__global__ void carries() {
  EXPECT(WORD("add.cc.u32 %0, %1, 1; addc.cc.u32 %0, %1, 0; addc.u32 %0, 7, 0;", -1U) == 8);
  EXPECT(WORD("sub.cc.u32 %0, %1, 1; subc.u32 %0, 7, 2;", 0) == 4);
  EXPECT(WORD("mad.lo.cc.u32 %0, %1, %1, %1; madc.hi.u32 %0, %1, %1, 0;", -1U) == -1U);
  unsigned low = -1U, high = 3;  // the flag outlives its statement
  asm volatile("add.cc.u32 %0, %0, 2;" : "+r"(low));
  asm volatile("addc.u32 %0, %0, 0;" : "+r"(high));
  EXPECT(low == 1 && high == 4);
}

__global__ void bit_fields() {
  EXPECT(WORD("shl.b32 %0, %1, %2;", 1, 32) == 0);
  EXPECT(WORD("shr.s32 %0, %1, %2;", 0x80000000, 200) == -1U);
  EXPECT(WORD("shf.l.wrap.b32 %0, %1, %2, %3;", 0xa0000000, 1, 36) == 0x1a);
  EXPECT(WORD("shf.r.clamp.b32 %0, %1, %2, %3;", 1, 2, 99) == 2);
  EXPECT(WORD("bfe.u32 %0, %1, 4, 8;", 0x12f45) == 0xf4);
  EXPECT(WORD("bfe.s32 %0, %1, 4, 8;", 0x12f45) == 0xfffffff4);
  EXPECT(WORD("bfe.s32 %0, %1, %2, %3;", 0x80000000, 30, 8) == -2U);
  EXPECT(WORD("bfe.s32 %0, %1, %2, %3;", -1U, 3, 0) == 0);
  EXPECT(LONG("bfi.b64 %0, %1, %2, 60, 8;", 0xab, 0x11) == 0xb000000000000011);
  EXPECT(WORD("bfind.s32 %0, %1;", -9U) == 3);
  EXPECT(WORD("bfind.shiftamt.u32 %0, %1;", 0x100) == 23);
  EXPECT(WORD("bfind.u32 %0, %1;", 0) == -1U);
  EXPECT(WORD("bmsk.clamp.b32 %0, %1, %2;", 28, 40) == 0xf0000000);
  EXPECT(WORD("szext.wrap.s32 %0, %1, %2;", 0x1c, 36) == -4U);
  EXPECT(WORD("popc.b32 %0, %1; clz.b32 %0, %0; brev.b32 %0, %0;", 0xf0f) == 0x38000000);
  EXPECT(WORD("prmt.b32 %0, %1, %2, 0xb704;", 0x83828180, 0x07060504) == 0xff078004);
  EXPECT(WORD("prmt.b32.f4e %0, %1, %2, 1;", 0x03020100, 0x07060504) == 0x04030201);
  EXPECT(WORD("lop3.b32 %0, %1, %2, %3, 0xca;", 0xff00, 0x1234, 0xabcd) == 0x12cd);
}

__global__ void floats() {
  EXPECT(WORD("add.rp.f32 %0, %1, %2;", bits(1.F), bits(1e-20F)) == 0x3f800001);
  EXPECT(WORD("sub.rz.f32 %0, %1, %2;", bits(1.F), bits(1e-20F)) == 0x3f7fffff);
  EXPECT(WORD("add.f32 %0, %1, %1;", 1) == 2);
  EXPECT(WORD("mul.ftz.f32 %0, %1, 0f3F000000;", 0x80800000) == 0x80000000);
  EXPECT(WORD("add.sat.f32 %0, %1, 0.75;", bits(.5F)) == bits(1.F));
  EXPECT(WORD("add.sat.f32 %0, %1, %1;", nan_bits) == 0);
  EXPECT(WORD("fma.rn.f32 %0, %1, %1, %2;", 0x3f800001, 0xbf800002) == bits(0x1p-46F));
  EXPECT(LONG("div.rm.f64 %0, %1, %2;", bits(1.), bits(10.)) == 0x3fb9999999999999);
  EXPECT(WORD("div.approx.f32 %0, %1, %1;", bits(0x1p127F)) == 0);
  EXPECT(WORD("sqrt.rp.f32 %0, %1;", bits(2.F)) == 0x3fb504f4);
  EXPECT(WORD("rcp.rz.f32 %0, %1;", bits(3.F)) == 0x3eaaaaaa);
  EXPECT(WORD("rsqrt.approx.f32 %0, %1;", bits(4.F)) == bits(.5F));
  EXPECT(WORD("ex2.approx.ftz.f32 %0, %1; lg2.approx.f32 %0, %0;", bits(8.F)) == bits(8.F));
  EXPECT(WORD("max.f32 %0, %1, %2;", nan_bits, bits(2.F)) == bits(2.F));
  EXPECT(WORD("max.NaN.f32 %0, %1, %2;", bits(2.F), nan_bits) << 1 > 0xff000000);
  EXPECT(WORD("min.f32 %0, %1, %2;", bits(0.F), bits(-0.F)) == bits(-0.F));
  EXPECT(WORD("copysign.f32 %0, %1, %2;", bits(-1.F), bits(2.F)) == bits(-2.F));
  // The halves are 1 and 2, then 3 and -1.
  EXPECT(WORD("add.f16x2 %0, %1, %2;", 0x40003c00, 0xbc004200) == 0x3c004400);
  EXPECT(WORD("fma.rn.relu.f16x2 %0, %1, %2, %2;", 0x40003c00, 0xbc004200) == 0x00004600);
  EXPECT(WORD("fma.rn.bf16x2 %0, %1, %1, %1;", 0x40003f80) == 0x40c04000);
  EXPECT(WORD("set.lt.u32.f16x2 %0, %1, %2;", 0x40003c00, 0xbc004200) == 0x0000ffff);
}

__global__ void conversions() {
  EXPECT(WORD("cvt.rni.s32.f32 %0, %1;", bits(2.5F)) == 2);
  EXPECT(WORD("cvt.pack.sat.s8.s32.b32 %0, %1, %2, %3;", -2U, 200, 0x12345) == 0x2345fe7f);
  EXPECT(WORD("cvt.pack.sat.u16.s32 %0, %1, %2;", 70000, -1U) == 0xffff0000);
  EXPECT(WORD("cvt.rmi.s32.f32 %0, %1;", bits(-2.5F)) == -3U);
  EXPECT(WORD("cvt.rzi.u32.f32 %0, %1;", bits(-7.F)) == 0);
  EXPECT(WORD("cvt.rzi.s8.f32 %0, %1;", bits(-1e9F)) == -128U);
  EXPECT(WORD("cvt.rzi.s32.f32 %0, %1;", nan_bits) == 0);
  EXPECT(WORD("cvt.rpi.f32.f32 %0, %1;", bits(1.25F)) == bits(2.F));
  EXPECT(WORD("cvt.rz.f32.u32 %0, %1;", -1U) == 0x4f7fffff);
  EXPECT(WORD("cvt.sat.u8.s32 %0, %1;", 300) == 255);
  EXPECT(WORD("cvt.sat.s32.u32 %0, %1;", -1U) == 0x7fffffff);
  EXPECT(WORD("cvt.s32.s8 %0, %1;", 0x180) == -128U);
  EXPECT(WORD("cvt.rz.f16x2.f32 %0, %1, %2;", bits(1e6F), bits(1.F)) == 0x7bff3c00);
  EXPECT(WORD("cvt.rn.bf16x2.f32 %0, %1, %2;", 0x3f818000, 0x3f808000) == 0x3f823f80);
  EXPECT(WORD("cvt.rna.tf32.f32 %0, %1;", 0x3f801000) == 0x3f802000);
  EXPECT(WORD("{.reg .f16 l, h; mov.b32 {l, h}, %1; cvt.f32.f16 %0, h;}", 0xc0000000) ==
         bits(-2.F));
  EXPECT(LONG("{.reg .b32 r<2>; mov.b64 {r0, r1}, %1; mov.b64 %0, {r1, r0};}", 5) == 5ULL << 32);
}

// Corners of C++ and of CUDA's functions, as an H100 computes them. `one` keeps them from folding.
__global__ void corners(float one) {
  const float nan = (one - 1) * INFINITY;
  EXPECT(__float2ll_rz(nan) == INT64_MIN && __double2int_rn(nan) == INT32_MIN);
  EXPECT(__float2int_rz(nan) == 0 && static_cast<short>(32768 * one) == -32768);
  EXPECT(__half2short_rz(4e4F * one) == 32767 && __half2ushort_rz(-one) == 0);
  EXPECT(__fdividef(0x1p127F, 0x1p127F * one) == 0);
  EXPECT(__shfl_xor_sync(~0U, threadIdx.x, 33) == (threadIdx.x ^ 1));
  // -0.625 * -3.8125 is a tie, which the tiny addend decides.
  EXPECT(WORD("fma.rn.bf16x2 %0, %1, %2, %3;", 0xbf20, 0xc074, bits(one) >> 17) == 0x4019);
  EXPECT(float(__hfma(__hip_bfloat16(-.625F), __hip_bfloat16(-3.8125F),
                      __hip_bfloat16(1e-25F * one))) == 2.390625F);
}

__global__ void predicates_and_branches() {
#define HOLDS(test, ...) WORD("{.reg .pred p, q; " test "; selp.u32 %0, 1, 0, p;}", __VA_ARGS__)
  EXPECT(HOLDS("setp.lt.s32 p, %1, %2", -1U, 0) == 1);
  EXPECT(HOLDS("setp.lo.u32 p, %1, %2", -1U, 0) == 0);
  EXPECT(HOLDS("setp.ne.f32 p, %1, %1", nan_bits) == 0);
  EXPECT(HOLDS("setp.geu.f32 p, %1, %2", nan_bits, 0) == 1);
  EXPECT(HOLDS("setp.eq.u32 q|p, %1, 1; setp.gt.and.u32 p, %1, 0, !q", 2) == 1);
  EXPECT(HOLDS("testp.subnormal.f32 p, %1", 1) == 1);
  EXPECT(HOLDS("testp.finite.f32 p, %1", 0xff800000) == 0);
  EXPECT(WORD("set.gt.f32.s32 %0, %1, %2;", 2, 1) == bits(1.F));
  EXPECT(WORD("slct.u32.f32 %0, %1, %2, %3;", 5, 6, bits(-0.F)) == 5);
  EXPECT(WORD("{.reg .u32 t; mov.u32 t, 1; {.reg .u32 t; mov.u32 t, 2;} mov.u32 %0, t;}") == 1);

  const unsigned n = threadIdx.x;
  EXPECT(WORD("{ .reg .pred odd; // a comment; with a semicolon\n"
              "  and.b32 %0, %1, 1; setp.ne.u32 odd, %0, 0; /* and another */"
              "  @odd add.u32 %0, %1, 100; @!odd mov.u32 %0, %%tid.x; }",
              n) == n + n % 2 * 100);
  EXPECT(WORD("{ .reg .u32 i; .reg .pred p; mov.u32 i, %1; mov.u32 %0, 0;\n"
              "again: setp.eq.u32 p, i, 0; @p bra done;\n"
              "  add.u32 %0, %0, i; sub.u32 i, i, 1; bra.uni again;\n"
              "done: }",
              n) == n * (n + 1) / 2);
  if (n > 3) asm volatile("exit;");
  EXPECT(n <= 3);
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  integers<<<1, 1>>>();
  carries<<<1, 1>>>();
  bit_fields<<<1, 1>>>();
  floats<<<1, 1>>>();
  conversions<<<1, 1>>>();
  corners<<<1, 32>>>(1);
  predicates_and_branches<<<1, 40>>>();
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, ptx_arithmetic, launch, "PTX arithmetic");
