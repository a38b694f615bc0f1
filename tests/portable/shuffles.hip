// Shuffles with and without a mask: whole waves, narrow groups, partial waves and branches.
#include "expect.hpp"

namespace {

__global__ void whole_wave() {
  const int t = threadIdx.x;
  const int lane = t % warpSize;
  const int below = lane >= 3 ? t - 3 : t;  // past either end of the wave, a lane keeps its own
  const int above = lane + 3 < warpSize ? t + 3 : t;
  EXPECT(__shfl(t, 5) == t - lane + 5);
  EXPECT(__shfl_up(t, 3) == below);
  EXPECT(__shfl_down(t, 3) == above);
  EXPECT(__shfl_xor(t, 6) == (t ^ 6));

  EXPECT(__shfl_sync(0xffffffff, t, warpSize - 1) == t - lane + warpSize - 1);
  EXPECT(__shfl_up_sync(0xffffffff, t, 3) == below);
  EXPECT(__shfl_down_sync(0xffffffff, t, 3) == above);
  EXPECT(__shfl_xor_sync(0xffffffff, t, warpSize / 2) == (t ^ (warpSize / 2)));
  EXPECT(__shfl_down_sync(~0ULL, t, 3) == above);
  // ROCm's own headers name the template arguments.
  EXPECT(__shfl_down_sync<unsigned long long, int>(~0ULL, t, 3) == above);
}

__global__ void groups_of_eight() {
  const int t = threadIdx.x;
  EXPECT(__shfl(t, 2, 8) == t / 8 * 8 + 2);
  EXPECT(__shfl_up(t, 1, 8) == (t % 8 == 0 ? t : t - 1));
  EXPECT(__shfl_down(t, 1, 8) == (t % 8 == 7 ? t : t + 1));
  EXPECT(__shfl_xor(t, 4, 8) == (t ^ 4));
  EXPECT(__shfl_sync(0xffffffff, t, t + 1, 8) == t / 8 * 8 + (t + 1) % 8);
}

__global__ void wide_values() {
  const int t = threadIdx.x;
  EXPECT(__shfl_xor(t + 0.25F, 1) == (t ^ 1) + 0.25F);
  EXPECT(__shfl_xor(t + 0x1p-40, 1) == (t ^ 1) + 0x1p-40);
  EXPECT(__shfl_xor_sync(0xffffffff, t * 0x100000001LL, 1) == (t ^ 1) * 0x100000001LL);
  EXPECT(__half2float(__shfl_xor(__float2half(t), 1)) == (t ^ 1));
  const kstudy::Complex<double> other = __shfl_xor(kstudy::Complex<double>(t, -t), 1);
  EXPECT(other.real == (t ^ 1) && other.imaginary == -(t ^ 1));
}

// Launched with 70 threads, so the last wave has six lanes.
__global__ void partial_wave() {
  const int t = threadIdx.x;
  EXPECT(__shfl_xor(t, 1) == (t ^ 1));
  EXPECT(__shfl(t, 0) == t / warpSize * warpSize);
}

// The lanes that skip the branch wait at a barrier, which a full mask would turn into a deadlock.
__global__ void in_a_branch() {
  const int t = threadIdx.x;
  if (t % 16 < 8) EXPECT(__shfl_xor(t, 7) == (t ^ 7));
  __syncthreads();
  if (t < 4) EXPECT(__shfl_xor_sync(0xf, t, 3) == (t ^ 3));
}

// Lanes leave the loop at different times, and must all be back for the shuffles.
__global__ void after_an_uneven_loop(int step) {
  int sum = 0;
  for (int i = 0; i < static_cast<int>(threadIdx.x % 32); i += step) ++sum;
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor(sum, distance, 32);
  EXPECT(sum == 496);
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  whole_wave<<<1, 128>>>();
  groups_of_eight<<<1, 128>>>();
  wide_values<<<1, 128>>>();
  partial_wave<<<1, 70>>>();
  in_a_branch<<<1, 128>>>();
  after_an_uneven_loop<<<1, 128>>>(1);
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, shuffles, launch, "Shuffles");
