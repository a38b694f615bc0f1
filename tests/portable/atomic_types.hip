// Each atomic on every type that it takes, at each scope, and the compiler's own built-ins.
#include <hip/hip_bf16.h>

#include <atomic>  // which must survive what the back ends do to the built-ins
#include <memory>

#include "expect.hpp"

namespace {

// All kernels run with 100 threads. Neighbouring cells share a word where the type is narrow.
template <class T>
__global__ void integers() {
  __shared__ T cells[11];
  const T n = threadIdx.x + 1;
  if (threadIdx.x < 11) cells[threadIdx.x] = threadIdx.x == 1 ? 100 : 7;
  __syncthreads();
  atomicAdd(cells, 1);
  atomicSub(cells + 1, 1);
  atomicMin(cells + 2, n);
  atomicMax(cells + 3, n);
  atomicAnd(cells + 4, n | 2);
  atomicOr(cells + 5, n);
  atomicXor(cells + 6, n);
  atomicInc(cells + 7, 8);
  atomicDec(cells + 8, 8);
  EXPECT(__syncthreads_count(atomicExch(cells + 9, 0) == 7) == 1);
  EXPECT(__syncthreads_count(atomicCAS(cells + 10, 7, 8) == 7) == 1);
  const T wanted[] = {107, 0, 1, 100, 2, 127, 7 ^ 100, 8, 6, 0, 8};
  if (threadIdx.x < 11) EXPECT(cells[threadIdx.x] == wanted[threadIdx.x]);
}

struct Cells {
  std::int64_t below_zero;
  __half half, half_highest;
  __hip_bfloat16 bfloat;
  __half2 halves;
  float4 floats;
  float unsafe;
  double system;
  int block, ordered, flag;
  unsigned bits;
  void* pointer;
};

__global__ void others(Cells* cells) {
  atomicMin(&cells->below_zero, -static_cast<std::int64_t>(threadIdx.x));
  atomicAdd(&cells->half, __float2half(0.5F));
  atomicMax(&cells->half_highest, __float2half(threadIdx.x));
  atomicAdd(&cells->bfloat, __float2bfloat16(2));
  atomicAdd(&cells->halves, __floats2half2_rn(1, -2));
  atomicAdd(&cells->floats, make_float4(1, 2, 3, 4));
  unsafeAtomicAdd(&cells->unsafe, 0.25F);
  atomicSub_system(&cells->system, 0.5);
  atomicAdd_block(&cells->block, 3);
  atomicOr_system(&cells->bits, 1U << threadIdx.x % 4);
  atomicExch(&cells->pointer, cells);
  __atomic_fetch_add(&cells->ordered, 2, __ATOMIC_ACQ_REL);
  __syncthreads();
  EXPECT(cells->below_zero == -99 && __half2float(cells->half) == 50);
  EXPECT(__half2float(cells->half_highest) == 99 && __bfloat162float(cells->bfloat) == 200);
  EXPECT(__low2float(cells->halves) == 100 && __high2float(cells->halves) == -200);
  EXPECT(cells->floats.x == 100 && cells->floats.w == 400 && cells->unsafe == 25);
  EXPECT(cells->system == -50 && cells->block == 300 && cells->bits == 15);
  EXPECT(cells->pointer == cells && cells->ordered == 200);
}

// The first wave hands a value to the last, with no barrier.
__global__ void release_and_acquire(Cells* cells) {
  if (threadIdx.x == 0) {
    cells->block = 42;
    __atomic_store_n(&cells->flag, 1, __ATOMIC_RELEASE);
  }
  if (threadIdx.x == 99) {
    while (__atomic_load_n(&cells->flag, __ATOMIC_ACQUIRE) == 0) __nanosleep(20);
    int expected = 1;
    EXPECT(cells->block == 42);
    EXPECT(__atomic_compare_exchange_n(&cells->flag, &expected, 2, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED));
  }
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  integers<std::uint8_t><<<1, 100>>>();
  integers<std::int16_t><<<1, 100>>>();
  integers<int><<<1, 100>>>();
  integers<std::int64_t><<<1, 100>>>();
  integers<long long><<<1, 100>>>();
  integers<std::uint64_t><<<1, 100>>>();
  Cells* cells = gpu.scratch<Cells>(1);
  kstudy::check(hipMemset(cells, 0, sizeof(Cells)));
  others<<<1, 100>>>(cells);
  release_and_acquire<<<1, 100>>>(cells);
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, atomic_types, launch, "Atomics on every type");
