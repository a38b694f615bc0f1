// Sums of floats in the styles of different authors, on which docs/model.md judges the model.
// They are meant only for sizes like those in unseen_sums.json.
#include <kstudy/reduction.hpp>

namespace {

using Problem = kstudy::Reduction<float, kstudy::Sum>;
using kstudy::ceil_div;
using kstudy::Gpu;
using std::size_t;

// Each kernel leaves one sum for each block, or for each wave.
#define KERNEL(name) __global__ void name(const float* in, float* out, int n)

__device__ float wave_sum(float value) {
  for (int offset = 16; offset > 0; offset >>= 1) value += __shfl_down_sync(~0U, value, offset);
  return value;
}

__device__ void store_tree_sum(float* out, float value) {
  __shared__ float cells[1024];
  cells[threadIdx.x] = value;
  for (int half = blockDim.x >> 1; half > 0; half >>= 1) {
    __syncthreads();
    if (threadIdx.x < half) cells[threadIdx.x] += cells[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = cells[0];
}

KERNEL(last_of_a_scan) {
  __shared__ float cells[2][256];
  const int t = threadIdx.x;
  const int i = blockIdx.x * 256 + t;
  int side = 0;
  cells[0][t] = i < n ? in[i] : 0;
  for (int gap = 1; gap < 256; gap *= 2, side ^= 1) {
    __syncthreads();
    cells[side ^ 1][t] = cells[side][t] + (t >= gap ? cells[side][t - gap] : 0);
  }
  if (t == 255) out[blockIdx.x] = cells[side][t];
}

KERNEL(staged_for_one_thread) {
  __shared__ float cells[512];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  cells[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  if (threadIdx.x != 0) return;
  float sum = 0;
  for (int k = 0; k < blockDim.x; ++k) sum += cells[k];
  out[blockIdx.x] = sum;
}

KERNEL(tree_of_threes) {
  __shared__ float cells[243];
  const int t = threadIdx.x;
  const int i = blockIdx.x * 243 + t;
  cells[t] = i < n ? in[i] : 0;
  for (int third = 81; third > 0; third /= 3) {
    __syncthreads();
    if (t < third) cells[t] += cells[t + third] + cells[t + 2 * third];
  }
  if (t == 0) out[blockIdx.x] = cells[0];
}

KERNEL(wave_a_row) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (row * 3000 >= n) return;
  const int end = min(n, row * 3000 + 3000);
  float sum = 0;
  for (int i = row * 3000 + threadIdx.x % 32; i < end; i += 32) sum += in[i];
  sum = wave_sum(sum);
  if (threadIdx.x % 32 == 0) out[row] = sum;
}

KERNEL(four_quarters) {
  const int quarter = (n + 3) / 4;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  if (i < quarter) {
    for (int at = i; at < n; at += quarter) sum += in[at];
  }
  store_tree_sum(out, sum);
}

// Launches `Kernel` until one value is left. A block leaves `Outputs` sums, each of `Inputs`
// values.
template <auto Kernel, int Threads, int Inputs, int Outputs = 1>
void recursive(const Problem& p, Gpu& gpu) {
  const size_t left = ceil_div(p.count, Inputs);
  float* const out = left == 1 ? p.out : gpu.scratch<float>(left);
  Kernel<<<ceil_div(left, Outputs), Threads>>>(p.in, out, p.count);
  if (left > 1) recursive<Kernel, Threads, Inputs, Outputs>({out, p.out, left}, gpu);
}

KERNEL(backwards) {
  const int stride = gridDim.x * blockDim.x;
  float sum = 0;
  for (int i = n - 1 - int(blockIdx.x * blockDim.x + threadIdx.x); i >= 0; i -= stride)
    sum += in[i];
  store_tree_sum(out, sum);
}

KERNEL(barrier_each_turn) {
  __shared__ float staged[256];
  float sum = 0;
  for (int first = blockIdx.x * 256; first < n; first += gridDim.x * 256) {
    staged[threadIdx.x] = first + threadIdx.x < n ? in[first + threadIdx.x] : 0;
    __syncthreads();
    sum += staged[255 - threadIdx.x];
    __syncthreads();
  }
  store_tree_sum(out, sum);
}

KERNEL(compensated) {
  float sum = 0;
  float lost = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    const float term = in[i] - lost;
    const float next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  store_tree_sum(out, sum);
}

KERNEL(blocks_interleaved) {
  float sum = 0;
  for (int i = threadIdx.x * gridDim.x + blockIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  store_tree_sum(out, sum);
}

KERNEL(shuffle_each_turn) {
  float sum = 0;
  for (int first = blockIdx.x * blockDim.x; first < n; first += gridDim.x * blockDim.x)
    sum += wave_sum(first + threadIdx.x < n ? in[first + threadIdx.x] : 0);
  store_tree_sum(out, threadIdx.x % 32 == 0 ? sum : 0);
}

template <auto Kernel, int Blocks, int Threads>
void two_passes(const Problem& p, Gpu& gpu) {
  float* const partials = gpu.scratch<float>(Blocks);
  Kernel<<<Blocks, Threads>>>(p.in, partials, p.count);
  backwards<<<1, 256>>>(partials, p.out, Blocks);
}

// This one adds to 1024 totals.
KERNEL(atomic_a_half_wave) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = i < n ? in[i] : 0;
  for (int offset = 8; offset > 0; offset >>= 1) sum += __shfl_down_sync(~0U, sum, offset, 16);
  if (threadIdx.x % 16 == 0) atomicAdd(out + i / 16 % 1024, sum);
}

template <auto Kernel, int Threads>
void buckets(const Problem& p, Gpu& gpu) {
  float* const totals = gpu.scratch<float>(1024);
  kstudy::check(hipMemsetAsync(totals, 0, 1024 * sizeof(float)));
  Kernel<<<ceil_div(p.count, Threads), Threads>>>(p.in, totals, p.count);
  backwards<<<1, 1024>>>(totals, p.out, 1024);
}

KERNEL(launch_a_slice) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  store_tree_sum(out, sum);
}

template <auto Kernel, int Blocks, size_t Length>
void slices(const Problem& p, Gpu& gpu) {
  const size_t count = ceil_div(p.count, Length);
  float* const partials = gpu.scratch<float>(count * Blocks);
  for (size_t k = 0; k < count; ++k) {
    const size_t left = p.count - k * Length;
    Kernel<<<Blocks, 512>>>(p.in + k * Length, partials + k * Blocks, std::min(left, Length));
  }
  backwards<<<1, 1024>>>(partials, p.out, count * Blocks);
}

}  // namespace

#define SUM(name, launch, ...)                                                        \
  KSTUDY_VARIANT(reduction, unseen_##name, (launch<name, __VA_ARGS__>), #__VA_ARGS__, \
                 kstudy::nondeterministic)

SUM(last_of_a_scan, recursive, 256, 256);
SUM(staged_for_one_thread, recursive, 512, 512);
SUM(tree_of_threes, recursive, 243, 243);
SUM(wave_a_row, recursive, 128, 3000, 4);
SUM(four_quarters, recursive, 64, 256);
SUM(backwards, two_passes, 528, 512);
SUM(barrier_each_turn, two_passes, 132, 256);
SUM(compensated, two_passes, 40, 256);
SUM(blocks_interleaved, two_passes, 1000, 128);
SUM(shuffle_each_turn, two_passes, 264, 128);
SUM(atomic_a_half_wave, buckets, 256);
SUM(launch_a_slice, slices, 64, 500000);
