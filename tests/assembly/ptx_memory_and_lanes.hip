// PTX's loads, stores, atomics and copies, and its instructions across lanes.
#include "operands.hpp"

namespace {

__device__ uint4 words[32];
__device__ unsigned flag, total;

__device__ unsigned shared_address(const void* pointer) {
  unsigned address;
  asm("{.reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t;}" : "=r"(address) : "l"(pointer));
  return address;
}

__device__ unsigned long long address_of(const void* pointer) {
  return reinterpret_cast<unsigned long long>(pointer);
}

__global__ void loads_and_stores() {
  const unsigned n = threadIdx.x;
  asm volatile("st.global.cs.v4.u32 [%0], {%1, 0xff80, 2, 3};" ::"l"(words + n), "r"(n) : "memory");
  EXPECT(words[n].x == n && words[n].w == 3);
  EXPECT(LONG("ld.global.s8 %0, [%1+4];", address_of(words + n)) == -128ULL);
  EXPECT(LONG("ld.volatile.u16 %0, [%1 + -12];", address_of(words + n + 1)) == 0xff80);
  EXPECT(LONG("ld.global.L1::no_allocate.v2.u64 {_, %0}, [%1];", address_of(words + n)) ==
         0x300000002);
  EXPECT(LONG("{.reg .pred p; setp.ne.u64 p, %1, 0; mov.u64 %0, 7; @p ld.u64 %0, [%1];}", 0) == 7);
  asm volatile("prefetch.global.L2 [%0]; nanosleep.u32 1;" ::"l"(words));

  __shared__ unsigned tile[32];
  asm volatile("st.shared.u32 [%0], %1; bar.sync 0;" ::"r"(shared_address(tile + n)), "r"(n)
               : "memory");
  EXPECT(WORD("ld.shared.u32 %0, [%1];", shared_address(tile) + 4 * (31 - n)) == 31 - n);
#define IS_SHARED(p) LONG("{.reg .pred p; isspacep.shared p, %1; selp.u64 %0, 1, 0, p;}", p)
  EXPECT(IS_SHARED(address_of(tile)) == 1 && IS_SHARED(address_of(words)) == 0);
}

__global__ void atomics() {
  __shared__ unsigned cell;
  const unsigned at = shared_address(&cell);
  cell = 5;
  EXPECT(WORD("atom.shared.cas.b32 %0, [%1], 4, 9;", at) == 5 && cell == 5);
  EXPECT(WORD("atom.shared.cas.b32 %0, [%1], 5, 9;", at) == 5 && cell == 9);
  EXPECT(WORD("atom.shared.inc.u32 %0, [%1], 9;", at) == 9 && cell == 0);
  EXPECT(WORD("atom.relaxed.cta.shared.min.s32 %0, [%1], -2;", at) == 0 && cell == -2U);
  EXPECT(WORD("atom.shared.exch.b32 %0, [%1], %2;", at, 0x40003c00) == -2U);
  asm volatile("red.shared.add.noftz.f16x2 [%0], %1;" ::"r"(at), "r"(0x3c003c00) : "memory");
  EXPECT(cell == 0x42004000);
  flag = total = 0;
}

// The last block to arrive reads what the others wrote, with no other fence.
__global__ void release_and_acquire() {
  words[blockIdx.x].x = blockIdx.x + 1;
  unsigned ticket;
  asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], 1;"
               : "=r"(ticket)
               : "l"(&total)
               : "memory");
  if (ticket == 2) {
    words[3].x = words[0].x + words[1].x + words[2].x;
    asm volatile("st.release.gpu.u32 [%0], 1;" ::"l"(&flag) : "memory");
  }
  while (LONG("ld.acquire.gpu.u32 %0, [%1];", address_of(&flag)) == 0) {
  }
  EXPECT(words[3].x == 6);
}

__global__ void asynchronous_copies() {
  __shared__ uint4 tile[2][32];
  const unsigned n = threadIdx.x;
  asm volatile(
      "cp.async.cg.shared.global [%0], [%2], 16; cp.async.commit_group;"
      "cp.async.ca.shared.global.L2::128B [%1], [%2], %3, %4; cp.async.commit_group;"
      "cp.async.wait_group 1;" ::"r"(shared_address(&tile[0][n])),
      "r"(shared_address(&tile[1][n])), "l"(words + n), "n"(16), "r"(12)
      : "memory");
  EXPECT(tile[0][n].w == 3);
  asm volatile("cp.async.wait_all;" ::: "memory");
  EXPECT(tile[1][n].z == 2 && tile[1][n].w == 0);
}

// Two waves trade values for three rounds, and then the result of an asynchronous copy.
__global__ void memory_barriers() {
  __shared__ unsigned long long barrier;
  __shared__ unsigned cells[4][64];
  const unsigned n = threadIdx.x, at = shared_address(&barrier);
  if (n == 0) asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(at) : "memory");
  __syncthreads();
  for (unsigned round = 0; round < 4; ++round) {
    if (round < 3) {
      cells[round][n] = n;
    } else {
      asm volatile(
          "cp.async.ca.shared.global [%0], [%1], 4; cp.async.mbarrier.arrive.shared.b64 [%2];" ::
              "r"(shared_address(&cells[round][n])),
          "l"(&words[n % 32].w), "r"(at)
          : "memory");
    }
    asm volatile(
        "{.reg .b64 state; .reg .pred p; mbarrier.arrive.shared.b64 state, [%0];"
        "wait: mbarrier.test_wait.shared.b64 p, [%0], state; @!p bra wait;}" ::"r"(at)
        : "memory");
    EXPECT(cells[round][63 - n] == (round < 3 ? 63 - n : 3));
  }
}

// Waves 0 and 1 meet by themselves, and wave 2 hands its values to wave 3.
__global__ void named_barriers() {
  __shared__ unsigned cells[128];
  const unsigned n = threadIdx.x;
  for (unsigned round = 0; round < 3; ++round) {
    if (n < 96) cells[n] = n + round;
    if (n < 64) {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      EXPECT(cells[63 - n] == 63 - n + round);
    } else if (n < 96) {
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    } else {
      asm volatile("barrier.sync 2, 64;" ::: "memory");
      EXPECT(cells[n - 32] == n - 32 + round);
    }
    asm volatile("bar.sync %0, 64;" ::"r"(3 + n / 64) : "memory");
  }
}

__global__ void matrices() {
  alignas(16) __shared__ unsigned short rows[32][8];
  const unsigned n = threadIdx.x, at = shared_address(rows[n]);
  for (unsigned i = 0; i < 8; ++i) rows[n][i] = 8 * n + i;
  __syncwarp();
  EXPECT(WORD("{.reg .b32 t; ldmatrix.sync.aligned.m8n8.x2.shared.b16 {t, %0}, [%1];}", at) ==
         (64 + 2 * n) * 0x10001 + 0x10000);
  EXPECT(WORD("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1];", at) ==
         (n % 4 * 16 + n / 4) * 0x10001 + 0x80000);
  EXPECT(WORD("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;", 2 * n * 0x10001 + 0x10000) ==
         (n % 4 * 16 + n / 4) * 0x10001 + 0x80000);
}

__global__ void lanes() {
  const unsigned n = threadIdx.x + 8 * threadIdx.y, lane = n % 32;
  EXPECT(WORD("mov.u32 %0, %%laneid;") == lane);
  EXPECT(WORD("mov.u32 %0, %%lanemask_ge;") == -1U << lane);
  EXPECT(WORD("mov.u32 %0, %%ntid.y; mad.lo.u32 %0, %0, WARP_SZ, 1;") == 257);
  EXPECT(WORD("shfl.sync.bfly.b32 %0, %1, 5, 31, -1;", n) == (n ^ 5));
  EXPECT(WORD("shfl.sync.idx.b32 %0, %1, 11, 0x181f, -1;", n) == n / 8 * 8 + 3);
  EXPECT(WORD("shfl.sync.down.b32 %0, %1, 2, 9, -1;", n) == (lane < 8 ? n + 2 : n));
  EXPECT(WORD("{.reg .pred p; shfl.sync.up.b32 %0|p, %1, 1, 0x1000, -1; @!p mov.u32 %0, 99;}", n) ==
         (n % 16 == 0 ? 99 : n - 1));
#define OF(vote, text) \
  WORD("{.reg .pred p; setp.ne.u32 p, %1, 0; " text "; selp.u32 %0, 1, 0, p;}", vote)
  EXPECT(OF(lane == 7, "vote.sync.any.pred p, p, -1") == 1);
  EXPECT(OF(lane == 7, "vote.sync.all.pred p, !p, -1") == 0);
  EXPECT(OF(n < 32, "vote.sync.uni.pred p, p, -1") == 1);
  EXPECT(OF(n < 32, "bar.red.and.pred p, 0, p") == 0);
  EXPECT(OF(n == 40, "bar.red.or.pred p, 0, p") == 1);
  EXPECT(WORD("{.reg .pred p; setp.lt.u32 p, %1, 35; bar.red.popc.u32 %0, 0, p;}", n) == 35);
  EXPECT(WORD("match.any.sync.b32 %0, %1, -1;", n % 4) == 0x11111111U << n % 4);
  EXPECT(WORD("match.all.sync.b32 %0, %1, -1;", lane / 31) == 0);
  EXPECT(WORD("redux.sync.min.s32 %0, %1, -1;", 3 - lane) == -28U);
  if (lane < 6) {
    EXPECT(WORD("{.reg .pred p; setp.gt.u32 p, %1, 1; vote.sync.ballot.b32 %0, p, 63;}", lane) ==
           60);
    EXPECT(WORD("bar.warp.sync 63; activemask.b32 %0;") == 63);
  }
}

// nvcc does not have these.
__global__ void built_ins() {
#if defined(__clang__) && defined(__NVPTX__)
  const int n = threadIdx.x;
  EXPECT(__nvvm_read_ptx_sreg_tid_x() == n && __nvvm_read_ptx_sreg_lanemask_eq() == 1 << n);
  EXPECT(__nvvm_shfl_sync_bfly_f32(-1, n, 1, 31) == (n ^ 1));
  EXPECT(__nvvm_vote_ballot_sync(-1, n < 3) == 7 && __nvvm_bar0_popc(n % 2) == 16);
  EXPECT(__nvvm_redux_sync_umax(n - 1, -1) == -1U && __nvvm_match_any_sync_i32(-1, n) == 1U << n);
  EXPECT(
      __nvvm_ldg_ui4(reinterpret_cast<const unsigned __attribute__((ext_vector_type(4)))*>(words))
          .w == 3);
  EXPECT(__nvvm_f2i_rm(-.5F) == -1 && __nvvm_d2i_hi(1.) == 0x3ff00000);
  EXPECT(bits(__nvvm_add_rp_ftz_f(1, 1e-20F)) == 0x3f800001 && __nvvm_floor_d(-.5) == -1);
  EXPECT(__nvvm_mulhi_ui(-1, 4) == 3 && __nvvm_prmt(1, 2, 0x1140) == 0x201);
  __shared__ int cells[32];
  cells[n] = n;
  EXPECT(__nvvm_atom_cta_cas_gen_i(cells + n, n, 1) == n && cells[n] == 1);
  EXPECT(__nvvm_atom_sys_add_gen_i(cells + n, 2) == 1 && cells[n] == 3);
#endif
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  loads_and_stores<<<1, 32>>>();
  atomics<<<1, 1>>>();
  release_and_acquire<<<3, 1>>>();
  asynchronous_copies<<<1, 32>>>();
  memory_barriers<<<1, 64>>>();
  named_barriers<<<1, 128>>>();
  matrices<<<1, 32>>>();
  lanes<<<1, dim3(8, 8)>>>();
  built_ins<<<1, 32>>>();
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, ptx_memory_and_lanes, launch, "PTX for memory and lanes");
