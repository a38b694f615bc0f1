// Votes with and without a mask. A mask of 0xffffffff means the whole wave, on 64 lanes too.
#include "expect.hpp"

namespace {

__global__ void whole_wave(int wave_size) {
  EXPECT(warpSize == wave_size);
  const int lane = threadIdx.x % warpSize;
  const bool last = lane == warpSize - 1;
  const unsigned long long last_bit = 1ULL << (warpSize - 1);
  EXPECT(__ballot(last) == last_bit);
  EXPECT(static_cast<int>(__popcll(__ballot(lane % 2))) == wave_size / 2);
  EXPECT(__any(last) != 0);
  EXPECT(__any(lane < 0) == 0);
  EXPECT(__all(!last) == 0);
  EXPECT(__all(lane >= 0) != 0);

  EXPECT(__ballot_sync(0xffffffff, last) == last_bit);
  EXPECT(__any_sync(0xffffffff, last) != 0);
  EXPECT(__all_sync(0xffffffff, !last) == 0);
  EXPECT(__all_sync(0xffffffff, lane >= 0) != 0);
}

// Launched with six threads.
__global__ void partial_wave() {
  EXPECT(__activemask() == 0b111111);
  EXPECT(__ballot(1) == 0b111111);
  EXPECT(__all(threadIdx.x < 6) != 0);
}

__global__ void in_a_branch() {
  if (threadIdx.x < 4) {
    EXPECT(__ballot(threadIdx.x != 1) == 0b1101);
    EXPECT(__ballot_sync(0xf, threadIdx.x != 2) == 0b1011);
    EXPECT(__all_sync(0xf, threadIdx.x < 4) != 0);
  }
  __syncthreads();
}

__global__ void matches() {
  const int lane = threadIdx.x % warpSize;
  EXPECT(__match_any_sync(0xffffffff, lane / 4) == 0xfULL << lane / 4 * 4);
  EXPECT(__match_any_sync(0xffffffff, (lane & ~1) * 0x1p-40) == 3ULL << lane / 2 * 2);
  int same = -1;
  EXPECT(__match_all_sync(0xffffffff, lane, &same) == 0 && same == 0);
  if (lane < 4) EXPECT(__match_all_sync(0xf, 7, &same) == 0xf && same != 0);
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  whole_wave<<<1, 128>>>(gpu.wave_size);
  partial_wave<<<1, 6>>>();
  in_a_branch<<<1, 64>>>();
  matches<<<1, 128>>>();
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, votes, launch, "Votes");
