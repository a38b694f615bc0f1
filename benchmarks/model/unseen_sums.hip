// Sums of floats in the styles of different authors, on which docs/model.md judges the model.
// They are meant only for sizes like those in unseen_sums.json.
#include <kstudy/reduction.hpp>

namespace {

using Problem = kstudy::Reduction<float, kstudy::Sum>;
using kstudy::ceil_div;
using kstudy::Gpu;
using std::size_t;

// Each kernel leaves one sum for each block, or for each thread.
#define KERNEL(name) __global__ void name(const float* in, float* out, int n)

__device__ int global_id() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int grid_size() { return gridDim.x * blockDim.x; }
__device__ float load(const float* in, int i, int n) { return i < n ? in[i] : 0; }

__device__ float wave_sum(float value, int lanes = 32) {
  for (int gap = lanes / 2; gap > 0; gap /= 2) value += __shfl_down_sync(~0U, value, gap, lanes);
  return value;
}

// Only thread 0 gets the sum.
__device__ float block_sum(float value) {
  __shared__ float waves[32];
  value = wave_sum(value);
  if (threadIdx.x % 32 == 0) waves[threadIdx.x / 32] = value;
  __syncthreads();
  return threadIdx.x < 32 ? wave_sum(load(waves, threadIdx.x, blockDim.x / 32)) : 0;
}

__device__ void finish(float* out, float value) {
  value = block_sum(value);
  if (threadIdx.x == 0) out[blockIdx.x] = value;
}

KERNEL(vector_tiles) {
  const int base = blockIdx.x * 8192;
  float sum = 0;
  if (base + 8192 <= n) {
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      const float4 v = reinterpret_cast<const float4*>(in + base)[k * 256 + threadIdx.x];
      sum += v.x + v.y + v.z + v.w;
    }
  } else {
    for (int i = base + threadIdx.x; i < n; i += 256) sum += in[i];
  }
  finish(out, sum);
}

KERNEL(modulo_tree) {
  __shared__ float partial[1024];
  partial[threadIdx.x] = load(in, global_id(), n);
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * step) == 0) partial[threadIdx.x] += partial[threadIdx.x + step];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

KERNEL(halving_tree_of_doubles) {
  __shared__ double partial[128];
  const int i = blockIdx.x * 256 + threadIdx.x;
  partial[threadIdx.x] = double{load(in, i, n)} + load(in, i + 128, n);
  for (int active = blockDim.x / 2; active > 0; active /= 2) {
    __syncthreads();
    if (threadIdx.x < active) partial[threadIdx.x] += partial[threadIdx.x + active];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

KERNEL(staged_rows) {
  __shared__ float stage[96 * 64];
  for (int k = threadIdx.x; k < 96 * 64; k += 96) stage[k] = load(in, blockIdx.x * 96 * 64 + k, n);
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 64; ++k) sum += stage[threadIdx.x * 64 + k];
  finish(out, sum);
}

KERNEL(one_thread_blocks) {
  float sum = 0;
  for (int i = blockIdx.x * 100; i < min(n, int(blockIdx.x + 1) * 100); ++i) sum += in[i];
  out[blockIdx.x] = sum;
}

KERNEL(neighbours_in_threes) {
  const int i = global_id() * 3;
  if (i < n) out[global_id()] = in[i] + load(in, i + 1, n) + load(in, i + 2, n);
}

KERNEL(thread_a_page) {
  const int first = global_id() * 1024;
  if (first >= n) return;
  float sum = 0;
  for (int i = first; i < min(n, first + 1024); ++i) sum += in[i];
  out[global_id()] = sum;
}

KERNEL(broadcast_each_lane) {
  const float mine = load(in, global_id(), n);
  float sum = 0;
  for (int lane = 0; lane < 32; ++lane) sum += __shfl_sync(~0U, mine, lane);
  finish(out, threadIdx.x % 32 == 0 ? sum : 0);
}

// Launches `Kernel` until one value is left. A block leaves `Sums` sums, each of `Terms` values.
template <auto Kernel, int Threads, int Terms, int Sums = 1>
void repeated(const Problem& p, Gpu& gpu) {
  const float* from = p.in;
  for (size_t count = p.count; from != p.out; count = ceil_div(count, Terms)) {
    const size_t left = ceil_div(count, Terms);
    float* const to = left == 1 ? p.out : gpu.scratch<float>(left);
    Kernel<<<ceil_div(left, Sums), Threads>>>(from, to, count);
    from = to;
  }
}

KERNEL(four_accumulators) {
  float sums[4] = {};
  for (int i = global_id(); i < n; i += 4 * grid_size()) {
#pragma unroll
    for (int k = 0; k < 4; ++k) sums[k] += load(in, i + k * grid_size(), n);
  }
  finish(out, (sums[0] + sums[1]) + (sums[2] + sums[3]));
}

KERNEL(slab_a_block) {
  const int length = (n + gridDim.x - 1) / gridDim.x;
  const int end = min(n, int(blockIdx.x + 1) * length);
  double sum = 0;
  for (int i = blockIdx.x * length + threadIdx.x; i < end; i += blockDim.x) sum += in[i];
  finish(out, sum);
}

KERNEL(tree_every_tile) {
  __shared__ float tile[256];
  double sum = 0;
  for (int base = blockIdx.x * 256; base < n; base += grid_size()) {
    tile[threadIdx.x] = load(in, base + threadIdx.x, n);
    for (int active = 128; active > 0; active /= 2) {
      __syncthreads();
      if (threadIdx.x < active) tile[threadIdx.x] += tile[threadIdx.x + active];
    }
    if (threadIdx.x == 0) sum += tile[0];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

KERNEL(bins_by_exponent) {
  float bins[64] = {};
  for (int i = global_id(); i < n; i += grid_size())
    bins[(__float_as_uint(in[i]) >> 25) % 64] += in[i];
  float sum = 0;
  for (const float bin : bins) sum += bin;
  finish(out, sum);
}

KERNEL(odd_lanes_go_backwards) {
  float sum = 0;
  if (threadIdx.x % 2 == 0) {
    for (int i = global_id() / 2; i < n / 2; i += grid_size() / 2) sum += in[i];
  } else {
    for (int i = n - 1 - global_id() / 2; i >= n / 2; i -= grid_size() / 2) sum += in[i];
  }
  finish(out, sum);
}

template <auto Kernel, int Blocks, int Threads>
void two_passes(const Problem& p, Gpu& gpu) {
  float* const partials = gpu.scratch<float>(Blocks);
  Kernel<<<Blocks, Threads>>>(p.in, partials, p.count);
  four_accumulators<<<1, 256>>>(partials, p.out, Blocks);
}

// These add to buckets that start at zero.
#define BUCKET_KERNEL(name) __global__ void name(const float* in, double* buckets, int n)

BUCKET_KERNEL(atomic_a_block) {
  const float sum = block_sum(load(in, global_id(), n));
  if (threadIdx.x == 0) atomicAdd(buckets, double{sum});
}

BUCKET_KERNEL(atomic_an_octet) {
  const float sum = wave_sum(load(in, global_id(), n), 8);
  if (threadIdx.x % 8 == 0) atomicAdd(buckets + blockIdx.x % 2, double{sum});
}

BUCKET_KERNEL(scatter_to_buckets) {
  if (global_id() < n) atomicAdd(buckets + global_id() % 1000, double{in[global_id()]});
}

BUCKET_KERNEL(shared_histogram) {
  __shared__ float slots[32];
  if (threadIdx.x < 32) slots[threadIdx.x] = 0;
  __syncthreads();
  for (int i = global_id(); i < n; i += grid_size()) atomicAdd(&slots[threadIdx.x / 8], in[i]);
  __syncthreads();
  if (threadIdx.x < 32) atomicAdd(buckets + threadIdx.x, double{slots[threadIdx.x]});
}

BUCKET_KERNEL(running_total_in_memory) {
  for (int i = global_id(); i < n; i += grid_size()) buckets[global_id()] += in[i];
}

BUCKET_KERNEL(wave_a_row) {
  const int first = global_id() / 32 * 750;
  float sum = 0;
  for (int i = first + threadIdx.x % 32; i < min(n, first + 750); i += 32) sum += in[i];
  sum = wave_sum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(buckets + threadIdx.x / 32, double{sum});
}

BUCKET_KERNEL(launch_a_batch) {
  float sum = 0;
  for (int i = global_id(); i < n; i += grid_size()) sum += in[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) buckets[blockIdx.x] += sum;
}

__global__ void add_buckets(const double* buckets, float* out, int n) {
  double sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum += buckets[i];
  finish(out, sum);
}

// A block takes `Terms` values, and a launch `Batch`.
template <auto Kernel, int Threads, int Terms, int Buckets, int Batch = 1 << 30>
void bucketed(const Problem& p, Gpu& gpu) {
  double* const buckets = gpu.scratch<double>(Buckets);
  kstudy::check(hipMemsetAsync(buckets, 0, Buckets * sizeof(double)));
  for (size_t done = 0; done < p.count; done += Batch) {
    const size_t count = p.count - done < Batch ? p.count - done : Batch;
    Kernel<<<ceil_div(count, Terms), Threads>>>(p.in + done, buckets, count);
  }
  add_buckets<<<1, 256>>>(buckets, p.out, Buckets);
}

}  // namespace

#define SUM(name, launch, ...)                                                        \
  KSTUDY_VARIANT(reduction, unseen_##name, (launch<name, __VA_ARGS__>), #__VA_ARGS__, \
                 kstudy::nondeterministic)

SUM(vector_tiles, repeated, 256, 8192);
SUM(modulo_tree, repeated, 1024, 1024);
SUM(halving_tree_of_doubles, repeated, 128, 256);
SUM(staged_rows, repeated, 96, 6144);
SUM(one_thread_blocks, repeated, 1, 100);
SUM(neighbours_in_threes, repeated, 256, 3, 256);
SUM(thread_a_page, repeated, 128, 1024, 128);
SUM(broadcast_each_lane, repeated, 160, 160);
SUM(four_accumulators, two_passes, 1056, 256);
SUM(slab_a_block, two_passes, 6, 256);
SUM(tree_every_tile, two_passes, 48, 256);
SUM(bins_by_exponent, two_passes, 300, 256);
SUM(odd_lanes_go_backwards, two_passes, 100, 128);
SUM(atomic_a_block, bucketed, 64, 64, 1);
SUM(atomic_an_octet, bucketed, 256, 256, 2);
SUM(scatter_to_buckets, bucketed, 512, 512, 1000);
SUM(shared_histogram, bucketed, 256, 4096, 32);
SUM(running_total_in_memory, bucketed, 256, 65536, 16384, 4194304);
SUM(wave_a_row, bucketed, 256, 6000, 8);
SUM(launch_a_batch, bucketed, 256, 2000, 50, 100000);
