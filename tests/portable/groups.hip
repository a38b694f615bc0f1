// Cooperative groups: blocks, tiles, coalesced groups and the grid.
#include <hip/hip_cooperative_groups.h>

#include "expect.hpp"

namespace cg = cooperative_groups;

namespace {

// The sum that every tutorial writes, for a group of any kind.
__device__ int sum_through(cg::thread_group group, int* cells, int value) {
  const unsigned rank = group.thread_rank();
  for (unsigned half = group.size() / 2; half > 0; half /= 2) {
    cells[rank] = value;
    group.sync();
    if (rank < half) value += cells[rank + half];
    group.sync();
  }
  return value;
}

// Launched with 16 by 8 threads.
__global__ void blocks_and_tiles() {
  __shared__ int cells[128];
  const cg::thread_block block = cg::this_thread_block();
  const int t = threadIdx.y * 16 + threadIdx.x;
  EXPECT(block.size() == 128 && static_cast<int>(block.thread_rank()) == t);
  const int total = sum_through(block, cells, t);
  if (t == 0) EXPECT(total == 8128);

  const auto tile = cg::tiled_partition<8>(block);
  EXPECT(tile.size() == 8 && static_cast<int>(tile.thread_rank()) == t % 8);
  EXPECT(tile.shfl(t, 3) == t / 8 * 8 + 3 && tile.shfl_xor(t, 1) == (t ^ 1));
  EXPECT(tile.shfl_down(t, 2) == (t % 8 < 6 ? t + 2 : t));
  const int part = sum_through(cg::tiled_partition(block, 16), cells + t / 16 * 16, 1);
  if (t % 16 == 0) EXPECT(part == 16);
}

__global__ void coalesced() {
  const int t = threadIdx.x;
  if (t % 3 != 1) return;
  const cg::coalesced_group group = cg::coalesced_threads();
  EXPECT(group.size() == 10 && static_cast<int>(group.thread_rank()) == t / 3);
  EXPECT(group.shfl(t, 9) == 28 && group.shfl_up(t, 2) == (t > 6 ? t - 6 : t));
}

// Each block reads what the next one wrote, twice over.
__global__ void across_the_grid(unsigned* cells) {
  cg::grid_group grid = cg::this_grid();
  const unsigned rank = grid.thread_rank(), next = (rank + blockDim.x) % grid.size();
  for (unsigned round = 1; round <= 2; ++round) {
    cells[rank] = rank * round;
    grid.sync();
    EXPECT(cells[next] == next * round);
    grid.sync();
  }
}

// HIP 5.2 has none of the rest.
#ifndef KSTUDY_BACKEND_AMD
template <unsigned Size>
__global__ void collectives() {
  __shared__ cg::block_tile_memory<256> memory;
  const auto tile = cg::tiled_partition<Size>(cg::this_thread_block(memory));
  const int rank = threadIdx.x % Size, first = threadIdx.x - rank;
  EXPECT(tile.meta_group_rank() == threadIdx.x / Size && tile.meta_group_size() == 256 / Size);
  EXPECT(cg::reduce(tile, rank, cg::plus<int>()) == Size * (Size - 1) / 2);
  EXPECT(cg::reduce(tile, threadIdx.x + 0.5F, cg::less<float>()) == first + 0.5F);
  EXPECT(cg::inclusive_scan(tile, 2) == 2 * rank + 2 && cg::exclusive_scan(tile, 2) == 2 * rank);
  EXPECT(tile.shfl(threadIdx.x, Size - 1) == first + Size - 1);
  EXPECT(tile.any(threadIdx.x == 0) == (first == 0) && tile.all(threadIdx.x != 0) == (first != 0));
}

__global__ void partitions() {
  const int t = threadIdx.x;
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  EXPECT(tile.ballot(t % 16 < 3) == 7 && tile.match_any(t / 4) == 0xfU << t % 16 / 4 * 4);
  const cg::coalesced_group same = cg::labeled_partition(tile, t % 4);
  EXPECT(same.size() == 4 && cg::reduce(same, t % 16, cg::plus<int>()) == 24 + 4 * (t % 4));
  const cg::coalesced_group side = cg::binary_partition(tile, t % 16 < 5);
  EXPECT(side.size() == (t % 16 < 5 ? 5 : 11) && side.ballot(true) == (t % 16 < 5 ? 0x1f : 0x7ff));
  EXPECT(cg::exclusive_scan(side, 1U) == side.thread_rank());
}
#endif

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  blocks_and_tiles<<<2, dim3(16, 8)>>>();
  coalesced<<<1, 30>>>();
  unsigned* cells = gpu.scratch<unsigned>(3 * 96);
  void* arguments[] = {static_cast<void*>(&cells)};
  kstudy::check(hipLaunchCooperativeKernel(reinterpret_cast<void*>(across_the_grid), 3, 96,
                                           arguments, 0, gpu.stream));
#ifndef KSTUDY_BACKEND_AMD
  collectives<4><<<1, 256>>>();
  collectives<32><<<1, 256>>>();
  collectives<128><<<1, 256>>>();
  partitions<<<1, 128>>>();
#endif
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, groups, launch, "Cooperative groups");
