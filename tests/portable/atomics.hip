// Atomics in global and shared memory, and the three fences.
#include "expect.hpp"

namespace {

struct Totals {
  int sum, difference, lowest, highest, winners, lock;
  unsigned any_bits, all_bits, parity, up, down;
  unsigned long long wide;
  std::size_t size;
  long long wide_lowest;
  float real, real_highest, swapped;
  double precise, precise_lowest;
};

__global__ void reset(Totals* totals) {
  *totals = Totals{};
  totals->all_bits = ~0U;
}

// Launched with 200 threads in all, numbered from 1.
__global__ void update(Totals* totals) {
  const int n = blockIdx.x * blockDim.x + threadIdx.x + 1;
  atomicAdd(&totals->sum, n);
  atomicSub(&totals->difference, n);
  atomicMin(&totals->lowest, -n);
  atomicMax(&totals->highest, n);
  if (atomicCAS(&totals->lock, 0, n) == 0) atomicAdd(&totals->winners, 1);
  if (atomicExch(&totals->swapped, 1.5F) == 0) atomicAdd(&totals->winners, 10);
  atomicOr(&totals->any_bits, 1U << (n % 8));
  atomicAnd(&totals->all_bits, ~(1U << (n % 8)));
  atomicXor(&totals->parity, static_cast<unsigned>(n));
  atomicInc(&totals->up, 6U);
  atomicDec(&totals->down, 6U);
  atomicAdd(&totals->wide, 1ULL << 32);
  atomicAdd(&totals->size, std::size_t{2});
  atomicMin(&totals->wide_lowest, -n * (1LL << 32));
  atomicAdd(&totals->real, 0.5F);
  atomicMax(&totals->real_highest, n + 0.5F);
  atomicAdd(&totals->precise, 0x1p-30);
  atomicMin(&totals->precise_lowest, -0.5 * n);
}

__global__ void inspect(const Totals* totals) {
  EXPECT(totals->sum == 20100 && totals->difference == -20100);
  EXPECT(totals->lowest == -200 && totals->highest == 200);
  EXPECT(totals->winners == 11 && totals->swapped == 1.5F);
  EXPECT(totals->any_bits == 0xff && totals->all_bits == 0xffffff00 && totals->parity == 200);
  EXPECT(totals->up == 4 && totals->down == 3);  // 200 and -200, modulo 7
  EXPECT(totals->wide == 200ULL << 32 && totals->size == 400);
  EXPECT(totals->wide_lowest == -200 * (1LL << 32));
  EXPECT(totals->real == 100 && totals->real_highest == 200.5F);
  EXPECT(totals->precise == 200 * 0x1p-30 && totals->precise_lowest == -100);
}

// Each block counts in shared memory, and the last one to finish reads every block's count.
__global__ void hand_over(volatile int* counts, unsigned* finished) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, 1);
  __threadfence_block();
  __syncthreads();
  if (threadIdx.x != 0) return;
  counts[blockIdx.x] = count;
  __threadfence();
  if (atomicInc(finished, gridDim.x - 1) != gridDim.x - 1) return;
  __threadfence_system();
  EXPECT(counts[0] + counts[1] + counts[2] == 300);
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  Totals* totals = gpu.scratch<Totals>(1);
  reset<<<1, 1>>>(totals);
  update<<<2, 100>>>(totals);
  inspect<<<1, 1>>>(totals);
  int* counts = gpu.scratch<int>(3);
  unsigned* finished = gpu.scratch<unsigned>(1);
  hand_over<<<3, 100>>>(counts, finished);
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, atomics, launch, "Atomics and fences");
