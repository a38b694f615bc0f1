// Sums of floats in the styles of different authors, on which docs/model.md judges the model.
// They are meant only for sizes like those in unseen_sums.json.
#include <hip/hip_cooperative_groups.h>

#include <kstudy/reduction.hpp>

namespace {

namespace cg = cooperative_groups;
using Problem = kstudy::Reduction<float, kstudy::Sum>;
using kstudy::ceil_div;
using kstudy::Gpu;
using std::size_t;

// Each kernel leaves one sum for each block, or for each thread.
#define KERNEL(name) __global__ void name(const float* in, float* out, int n)

template <class T>
__device__ T wave_sum(T value) {
  for (int offset = 16; offset > 0; offset >>= 1) value += __shfl_down_sync(~0U, value, offset);
  return value;
}

template <class T>
__device__ void store_tree_sum(float* out, T value) {
  __shared__ T cells[1024];
  cells[threadIdx.x] = value;
  for (int half = blockDim.x >> 1; half > 0; half >>= 1) {
    __syncthreads();
    if (threadIdx.x < half) cells[threadIdx.x] += cells[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = cells[0];
}

KERNEL(four_a_thread) {
  const int i = blockIdx.x * blockDim.x * 4 + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < 4; ++k) {
    if (i + k * blockDim.x < n) sum += in[i + k * blockDim.x];
  }
  store_tree_sum(out, sum);
}

KERNEL(up_sweep) {
  __shared__ float cells[1024];
  const int t = threadIdx.x;
  for (const int k : {2 * t, 2 * t + 1})
    cells[k] = blockIdx.x * 1024 + k < n ? in[blockIdx.x * 1024 + k] : 0;
  for (int busy = 512, gap = 1; busy > 0; busy >>= 1, gap *= 2) {
    __syncthreads();
    if (t < busy) cells[gap * (2 * t + 2) - 1] += cells[gap * (2 * t + 1) - 1];
  }
  if (t == 0) out[blockIdx.x] = cells[1023];
}

KERNEL(rows_then_column) {
  __shared__ float cells[32][32];
  const int i = blockIdx.x * 1024 + threadIdx.x;
  cells[threadIdx.x / 32][threadIdx.x % 32] = i < n ? in[i] : 0;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += cells[threadIdx.x][k];
  sum = wave_sum(sum);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

KERNEL(tiles_of_16) {
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = i < n ? in[i] : 0;
  for (int mask = 8; mask > 0; mask /= 2) sum += tile.shfl_xor(sum, mask);
  if (tile.thread_rank() == 0) atomicAdd(&total, sum);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

KERNEL(thread_a_row) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row * 500 >= n) return;
  float sum = 0;
  for (int col = 0; col < 500 && row * 500 + col < n; ++col) sum += in[row * 500 + col];
  out[row] = sum;
}

KERNEL(pairwise_stack) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int sums = (n + 63) / 64;
  if (i >= sums) return;
  float stack[32];
  int depth = 0;
  for (int k = 0; k < 64; ++k) {
    stack[depth++] = i + k * sums < n ? in[i + k * sums] : 0;
    for (int done = k + 1; done % 2 == 0; done /= 2, --depth) stack[depth - 2] += stack[depth - 1];
  }
  out[i] = stack[0];
}

// Launches `Kernel` until one value is left. A block leaves `Outputs` sums, each of `Inputs`
// values.
template <auto Kernel, int Threads, int Inputs, int Outputs = 1, bool Waits = false>
void recursive(const Problem& p, Gpu& gpu) {
  const size_t left = ceil_div(p.count, Inputs);
  float* const out = left == 1 ? p.out : gpu.scratch<float>(left);
  Kernel<<<ceil_div(left, Outputs), Threads>>>(p.in, out, p.count);
  if (Waits) kstudy::check(hipDeviceSynchronize());
  if (left > 1) recursive<Kernel, Threads, Inputs, Outputs, Waits>({out, p.out, left}, gpu);
}

KERNEL(one_small_block) {
  double sum = 0;
  for (size_t i = threadIdx.x; i < size_t(n); i += 64) sum += in[i];
  store_tree_sum(out, sum);
}

KERNEL(block_segments) {
  const int length = (n + gridDim.x - 1) / gridDim.x;
  const int end = min(n, (blockIdx.x + 1) * length);
  float sum = 0;
  for (int i = blockIdx.x * length + threadIdx.x; i < end; i += blockDim.x) sum += in[i];
  store_tree_sum(out, sum);
}

KERNEL(thread_segments) {
  const int length = n / (gridDim.x * blockDim.x) + 1;
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * length;
  double sum = 0;
  for (int k = 0; k < length; ++k) {
    if (first + k >= n) break;
    sum += in[first + k];
  }
  store_tree_sum(out, sum);
}

KERNEL(pairs) {
  float sum = blockIdx.x + threadIdx.x == 0 && n % 2 != 0 ? in[n - 1] : 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n / 2; i += gridDim.x * blockDim.x) {
    const float2 pair = reinterpret_cast<const float2*>(in)[i];
    sum += pair.x + pair.y;
  }
  store_tree_sum(out, sum);
}

template <auto Kernel, int Blocks, int Threads>
void two_passes(const Problem& p, Gpu& gpu) {
  float* const partials = Blocks == 1 ? p.out : gpu.scratch<float>(Blocks);
  Kernel<<<Blocks, Threads>>>(p.in, partials, p.count);
  if (Blocks > 1) block_segments<<<1, 256>>>(partials, p.out, Blocks);
}

// These two add to 64 totals.
KERNEL(atomic_buckets) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
  float sum = 0;
  for (int i = first; i < first + 8 && i < n; ++i) sum += in[i];
  atomicAdd(out + blockIdx.x % 64, sum);
}

KERNEL(exchange_loop) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  sum = wave_sum(sum);
  float* const total = out + blockIdx.x % 64;
  while (threadIdx.x % 32 == 0 && sum != 0) sum = atomicExch(total, atomicExch(total, 0.0F) + sum);
}

template <auto Kernel, int Threads, int Inputs>
void buckets(const Problem& p, Gpu& gpu) {
  float* const totals = gpu.scratch<float>(64);
  kstudy::check(hipMemsetAsync(totals, 0, 64 * sizeof(float)));
  Kernel<<<ceil_div(p.count, Inputs), Threads>>>(p.in, totals, p.count);
  block_segments<<<1, 64>>>(totals, p.out, 64);
}

}  // namespace

#define SUM(name, launch, ...)                                                        \
  KSTUDY_VARIANT(reduction, unseen_##name, (launch<name, __VA_ARGS__>), #__VA_ARGS__, \
                 kstudy::nondeterministic)

SUM(four_a_thread, recursive, 256, 1024, 1, true);
SUM(up_sweep, recursive, 512, 1024);
SUM(rows_then_column, recursive, 1024, 1024);
SUM(tiles_of_16, recursive, 128, 128);
SUM(thread_a_row, recursive, 256, 500, 256);
SUM(pairwise_stack, recursive, 128, 64, 128);
SUM(one_small_block, two_passes, 1, 64);
SUM(block_segments, two_passes, 24, 512);
SUM(thread_segments, two_passes, 80, 128);
SUM(pairs, two_passes, 2048, 256);
SUM(atomic_buckets, buckets, 256, 2048);
SUM(exchange_loop, buckets, 128, 32768);
