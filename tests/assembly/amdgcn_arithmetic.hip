// The AMDGCN instructions that only compute, and its branches.
#include "operands.hpp"

namespace {

__global__ void integers() {
  EXPECT(WORD("v_subrev_u32_e32 %0, %1, %2 ; a comment", 3, 10) == 7);
  EXPECT(WORD("v_mul_i32_i24 %0, %1, %2", 0x01ffffff, 5) == -5U);
  EXPECT(WORD("v_mad_u32_u24 %0, %1, %2, %3", 0x01000002, 5, 0x10000000) == 0x1000000a);
  EXPECT(WORD("v_mul_hi_i32 %0, %1, %2", -2U, 0x40000000) == -1U);
  EXPECT(LONG("v_mad_i64_i32 %0, vcc, -3, 4, %1", 1ULL << 32) == 0xfffffff4);
  EXPECT(WORD("v_med3_i32 %0, %1, %2, %3", 9, -4U, 2) == 2);
  EXPECT(WORD("v_max3_u32 %0, %1, %2, %3", 9, -4U, 2) == -4U);
  EXPECT(WORD("v_dot4_i32_i8 %0, %1, %2, %3", 0xff020304, 0x05010101, 100) == 104);
  EXPECT(WORD("v_pk_add_u16 %0, %1, %2", 0x0001ffff, 0x00020002) == 0x00030001);
  const unsigned n = threadIdx.x;
  EXPECT(WORD("v_add_co_u32 %0, vcc, -8, %1\nv_addc_co_u32 %0, vcc, 0, %1, vcc", n) ==
         n + (n >= 8));
  EXPECT(WORD("v_sub_co_u32 %0, vcc, 8, %1\nv_subb_co_u32 %0, vcc, 5, %2, vcc", n) == 5U - (n > 8));
}

__global__ void bit_fields() {
  EXPECT(WORD("v_lshlrev_b32 %0, %1, %2", 33, 3) == 6);
  EXPECT(LONG("v_ashrrev_i64 %0, 60, %1", 1ULL << 63) == -8ULL);
  EXPECT(WORD("v_lshl_add_u32 %0, %1, 4, %2", 3, 1) == 49);
  EXPECT(WORD("v_bfe_i32 %0, %1, 4, 8", 0x12f45) == 0xfffffff4);
  EXPECT(WORD("v_bfi_b32 %0, %1, %2, %3", 0xff00, 0x1234, 0xabcd) == 0x12cd);
  EXPECT(WORD("v_alignbit_b32 %0, %1, %2, 4", 0xa, 0x120) == 0xa0000012);
  EXPECT(WORD("v_perm_b32 %0, %1, %2, %3", 0x07060544, 0x03028100, 0x0c080104) == 0x00ff8144);
  EXPECT(WORD("v_bcnt_u32_b32 %0, %1, 10", 0xf1) == 15);
  EXPECT(WORD("v_ffbh_u32 %0, %1", 0x100) == 23 && WORD("v_ffbl_b32 %0, %1", 0) == -1U);
  EXPECT(__builtin_amdgcn_ubfe(0x12f45, 4, 8) == 0xf4 && __builtin_amdgcn_sbfe(6, 1, 2) == -1U);
  EXPECT(__builtin_amdgcn_perm(1, 2, 0x0c0d0400) == 0x00ff0102);
  EXPECT(__builtin_amdgcn_sdot4(0xff, 3, 10, false) == 7);
}

__global__ void floats() {
  EXPECT(WORD("v_fma_f32 %0, -%1, |%2|, 0.5", bits(2.F), bits(-3.F)) == bits(-5.5F));
  EXPECT(WORD("v_mov_b32 %0, 1.0\nv_fmac_f32 %0, %1, %1", bits(3.F)) == bits(10.F));
  EXPECT(WORD("v_add_f32_e64 %0, %1, %1 clamp", bits(.75F)) == bits(1.F));
  EXPECT(LONG("v_mul_f64 %0, %1, -2.0", bits(1.5)) == bits(-3.));
  EXPECT(WORD("v_min_f32 %0, %1, %2", nan_bits, bits(2.F)) == bits(2.F));
  EXPECT(WORD("v_pk_fma_f16 %0, %1, %1, %1", 0x40003c00) == 0x46004000);
  EXPECT(WORD("v_dot2_f32_f16 %0, %1, %1, %2", 0x40003c00, bits(1.F)) == bits(6.F));
  EXPECT(WORD("v_cvt_i32_f32 %0, %1", bits(-2.75F)) == -2U);
  EXPECT(WORD("v_cvt_u32_f32 %0, %1", bits(1e20F)) == -1U);
  EXPECT(WORD("v_cvt_f32_f16 %0, %1", 0xc000) == bits(-2.F));
  EXPECT(WORD("v_cvt_pkrtz_f16_f32 %0, %1, %2", bits(1.F), bits(1e6F)) == 0x7bff3c00);
  EXPECT(WORD("v_rndne_f32 %0, %1", bits(2.5F)) == bits(2.F));
  EXPECT(WORD("v_fract_f32 %0, %1", bits(-1e-20F)) == 0x3f7fffff);
  EXPECT(WORD("v_sin_f32 %0, %1", bits(.25F)) == bits(1.F));
  EXPECT(__builtin_amdgcn_rcpf(4) == .25F && __builtin_amdgcn_exp2f(3) == 8);
  EXPECT(__builtin_amdgcn_fmed3f(5, 0, 1) == 1 && __builtin_amdgcn_classf(-0.F, 1 << 5));
}

__global__ void comparisons_and_branches() {
  const unsigned n = threadIdx.x;
  EXPECT(WORD("v_cmp_gt_u32 vcc, 40, %1\nv_cndmask_b32 %0, 7, %1, vcc", n) == (n < 40 ? n : 7));
  EXPECT(WORD("v_cmp_eq_u32 s[40:41], 35, %1\nv_mov_b32 %0, s41", n) == 8);
  EXPECT(WORD("v_cmp_nlt_f32 vcc, %1, %1\ns_bcnt1_i32_b64 s40, vcc\nv_mov_b32 %0, s40", nan_bits) ==
         64);
  EXPECT(WORD("s_add_u32 s40, -1, 2\ns_addc_u32 s40, s40, 5\nv_mov_b32 %0, s40") == 7);
  EXPECT(WORD("s_and_b32 s40, 1, 2\ns_cselect_b32 s40, 3, 4\nv_mov_b32 %0, s40") == 4);
  EXPECT(WORD("v_mov_b32 %0, 0\n"
              "s_mov_b32 s40, 3\n"
              "again%=: v_add_u32 %0, %0, %1\n"
              "s_sub_i32 s40, s40, 1\n"
              "s_cmp_gt_i32 s40, 0\n"
              "s_cbranch_scc1 again%=",
              n) == 3 * n);
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  integers<<<1, 64>>>();
  bit_fields<<<1, 1>>>();
  floats<<<1, 1>>>();
  comparisons_and_branches<<<1, 64>>>();
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, amdgcn_arithmetic, launch, "AMDGCN arithmetic");
