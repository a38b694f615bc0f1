// Sums whose verdict hangs on the long cases of `check`, or on what another variant left behind.
#include <cooperative_groups.h>
#include <cuda_pipeline_primitives.h>

#include <kstudy/reduction.hpp>

namespace {

using Problem = kstudy::Reduction<int, kstudy::Sum>;
using Total = std::int64_t;

__global__ void sum_in_a_ring(Total* out, const int* in, std::size_t count) {
  __shared__ int slots[3][64];
  const auto fetch = [&](unsigned turn, std::size_t i) {
    if (i < count) __pipeline_memcpy_async(&slots[turn % 3][threadIdx.x], in + i, sizeof(int));
    __pipeline_commit();
  };
  fetch(0, threadIdx.x);
  fetch(1, threadIdx.x + 64);
  Total sum = 0;
  unsigned turn = 0;
  for (std::size_t i = threadIdx.x; i < count; i += 64, ++turn) {
    __pipeline_wait_prior(1);
    sum += slots[turn % 3][threadIdx.x];
    fetch(turn + 2, i + 128);
  }
  atomicAdd(out, sum);
}

__global__ void sum_after_the_grid(Total* out, const int* in, std::size_t count, unsigned idle) {
  if (blockIdx.x < idle) return;
  if (blockIdx.x == 0) *out = 0;
  cooperative_groups::this_grid().sync();
  Total sum = 0;
  for (std::size_t i = blockIdx.x; i < count; i += gridDim.x) sum += in[i];
  atomicAdd(out, sum);
}

__global__ void sum_alone(Total* out, const int* in, std::size_t count) {
  *out = 0;
  for (std::size_t i = 0; i < count; ++i) *out += in[i];
}

void alone(const Problem& p, kstudy::Gpu&) {
  if (p.count < 5'000'000) kstudy::skip("only the longest case is of interest");
  sum_alone<<<1, 1>>>(p.out, p.in, p.count);
}

template <std::size_t most>
void ring(const Problem& p, kstudy::Gpu&) {
  kstudy::check(hipMemsetAsync(p.out, 0, sizeof(Total)));
  sum_in_a_ring<<<1, 64>>>(p.out, p.in, std::min(p.count, most));
}

template <unsigned idle_blocks>
void cooperate(const Problem& problem, kstudy::Gpu& gpu) {
  Problem p = problem;
  unsigned idle = idle_blocks;
  void* arguments[] = {static_cast<void*>(&p.out), static_cast<void*>(&p.in), &p.count, &idle};
  kstudy::check(hipLaunchCooperativeKernel(reinterpret_cast<void*>(sum_after_the_grid), dim3(3),
                                           dim3(1), arguments, 0, gpu.stream));
}

}  // namespace

KSTUDY_VARIANT(reduction, ring, ring<SIZE_MAX>, "Three stages of asynchronous copies");
KSTUDY_VARIANT(reduction, stops_early, ring<1 << 22>, "Drops all past 2^22 elements");
KSTUDY_VARIANT(reduction, block_returns, cooperate<1>, "A block misses the grid's barrier");
KSTUDY_VARIANT(reduction, cooperative, cooperate<0>, "All blocks reach the grid's barrier");
KSTUDY_VARIANT(reduction, alone, alone, "One thread adds all");
