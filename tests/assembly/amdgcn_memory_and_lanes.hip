// AMDGCN's loads, stores and atomics, its instructions across lanes, and their built-ins.
#include "operands.hpp"

namespace {

#define WAIT "\ns_waitcnt vmcnt(0) lgkmcnt(0)"

using FourWords = unsigned __attribute__((ext_vector_type(4)));
__device__ FourWords words[64];

__device__ unsigned long long address_of(const void* pointer) {
  return reinterpret_cast<unsigned long long>(pointer);
}

__global__ void global_memory() {
  const unsigned n = threadIdx.x;
  const unsigned long long own = address_of(words + n);
  asm volatile("global_store_dwordx4 %0, %1, %2 slc" WAIT ::"v"(16 * n),
               "v"(FourWords{n, 0xff80, 2, 3}), "s"(words)
               : "memory");
  EXPECT(words[n].x == n && words[n].w == 3);
  EXPECT(LONG("global_load_dwordx2 %0, %1, off offset:8 glc" WAIT, own) == 0x300000002);
  int value;
  asm volatile("flat_load_sbyte %0, %1 offset:%2" WAIT : "=v"(value) : "v"(own), "n"(4) : "memory");
  EXPECT(value == -128);
  asm volatile("global_atomic_smin %0, %1, %2, off glc" WAIT
               : "=v"(value)
               : "v"(own), "v"(-5)
               : "memory");
  EXPECT(value == static_cast<int>(n) && words[n].x == -5U);
  asm volatile("flat_atomic_cmpswap %0, %1 offset:8" WAIT ::"v"(own), "v"(0x200000009) : "memory");
  EXPECT(words[n].z == 9);
}

__global__ void shared_memory() {
  alignas(8) __shared__ unsigned tile[64][2];
  const unsigned n = threadIdx.x, at = address_of(tile), own = at + 8 * n;
  asm volatile("ds_write2_b32 %0, %1, %2 offset0:1 offset1:0" WAIT "\ns_barrier" ::"v"(own), "v"(n),
               "v"(100)
               : "memory");
  EXPECT(WORD("ds_read_b32 %0, %1 offset:12" WAIT, at) == 1);
  EXPECT(WORD("ds_read2st64_b32 v[40:41], %1 offset1:1" WAIT "\nv_mov_b32 %0, v41", at + 4) == 32);
  __builtin_amdgcn_s_barrier();
  EXPECT(WORD("ds_sub_rtn_u32 %0, %1, %2" WAIT, own, 1) == 100);
  EXPECT(WORD("ds_cmpst_rtn_b32 %0, %1, %2, %3" WAIT, own, 99, n) == 99);
  __builtin_amdgcn_wave_barrier();
  EXPECT(tile[n ^ 1][0] == (n ^ 1));
  EXPECT(__builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void*)tile));
}

__global__ void lanes() {
  const unsigned n = threadIdx.x;
  EXPECT(WORD("ds_bpermute_b32 %0, %1, %2 offset:4" WAIT, 4 * n, n) == (n + 1) % 64);
  EXPECT(WORD("ds_permute_b32 %0, %1, %2" WAIT, 4 * (n / 2), n) == (n < 32 ? 2 * n + 1 : 0));
  EXPECT(WORD("ds_swizzle_b32 %0, %1 offset:swizzle(SWAP, 4)" WAIT, n) == (n ^ 4));
  EXPECT(WORD("v_readlane_b32 s40, %1, 50\nv_mov_b32 %0, s40", n) == 50);
  EXPECT(WORD("v_mov_b32 %0, %1\nv_writelane_b32 %0, 9, 2", n) == (n == 2 ? 9 : n));
  EXPECT(static_cast<unsigned>(__builtin_amdgcn_ds_swizzle(n, 0x1e0)) == n / 32 * 32 + 15);
  EXPECT(static_cast<unsigned>(__builtin_amdgcn_ds_swizzle(n, 0x801b)) == (n ^ 3));
  EXPECT(__builtin_amdgcn_mbcnt_hi(-1, __builtin_amdgcn_mbcnt_lo(-1, 0)) == n);
  EXPECT(__builtin_amdgcn_ballot_w64(n > 61) == 3ULL << 62);
  EXPECT(__builtin_amdgcn_uicmp(n, 2, 36) == 3);  // 36 is "less than"
  if (n > 40) EXPECT(__builtin_amdgcn_readfirstlane(n) == 41);
  EXPECT(__builtin_amdgcn_workitem_id_x() == n && __builtin_amdgcn_workgroup_id_y() == blockIdx.y);
  EXPECT(__builtin_amdgcn_workgroup_size_x() == 64 && __builtin_amdgcn_grid_size_y() == 2);
}

__global__ void data_parallel_moves() {
  const unsigned n = threadIdx.x, column = n % 16;
#define MOVE(modifiers) WORD("v_mov_b32 %0, 99\ns_nop 1\nv_mov_b32_dpp %0, %1 " modifiers, n)
  EXPECT(MOVE("quad_perm:[1,1,3,0]") == n / 4 * 4 + (0x0311 >> n % 4 * 4 & 3));
  EXPECT(MOVE("row_shl:3") == (column < 13 ? n + 3 : 99));
  EXPECT(MOVE("row_shr:3 bound_ctrl:0") == (column >= 3 ? n - 3 : 0));
  EXPECT(MOVE("row_ror:1") == (column == 0 ? n + 15 : n - 1));
  EXPECT(MOVE("wave_rol:1") == (n + 1) % 64);
  EXPECT(MOVE("wave_shr:1") == (n > 0 ? n - 1 : 99));
  EXPECT(MOVE("row_mirror row_mask:0x2 bank_mask:0x1") == (n / 4 == 4 ? 47 - n : 99));
  if (n % 2 == 0) EXPECT(MOVE("row_shr:1") == 99);  // the source is inactive

  // The usual scan of a wave.
  unsigned sum = n;
  asm volatile(
      "s_nop 1\nv_add_u32 %0, %0, %0 row_shr:1\ns_nop 1\nv_add_u32 %0, %0, %0 row_shr:2\n"
      "s_nop 1\nv_add_u32 %0, %0, %0 row_shr:4\ns_nop 1\nv_add_u32 %0, %0, %0 row_shr:8\n"
      "s_nop 1\nv_add_u32 %0, %0, %0 row_bcast:15 row_mask:0xa"
      : "+v"(sum));
  sum += __builtin_amdgcn_update_dpp(0U, sum, 0x143, 0xc, 0xf, false);
  EXPECT(sum == n * (n + 1) / 2);
  const unsigned before = __builtin_amdgcn_mov_dpp(n, 0x111, 0xf, 0xf, false);
  if (column > 0) EXPECT(before == n - 1);
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  global_memory<<<1, 64>>>();
  shared_memory<<<1, 64>>>();
  lanes<<<dim3(1, 2), 64>>>();
  data_parallel_moves<<<1, 64>>>();
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, amdgcn_memory_and_lanes, launch, "AMDGCN for memory and lanes");
