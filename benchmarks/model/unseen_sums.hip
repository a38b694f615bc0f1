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

__device__ float butterfly_sum(float value) {
  for (int mask = 1; mask < 32; mask *= 2) value += __shfl_xor_sync(~0U, value, mask, 32);
  return value;
}

// Only thread 0 gets the sum.
__device__ float block_total(float value) {
  __shared__ float of_wave[32];
  value = butterfly_sum(value);
  if (threadIdx.x % 32 == 0) of_wave[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0)
    for (unsigned wave = 1; wave < blockDim.x / 32; ++wave) value += of_wave[wave];
  return value;
}

__device__ void store_total(float* out, float value) {
  value = block_total(value);
  if (threadIdx.x == 0) out[blockIdx.x] = value;
}

template <class Sum>
__device__ Sum strided_sum(const float* in, int first, int end, int stride) {
  Sum sum = 0;
  for (int i = first; i < end; i += stride) sum += in[i];
  return sum;
}

KERNEL(tree_then_shuffles) {
  __shared__ float partial[512];
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 12; ++k) sum += load(in, (blockIdx.x * 12 + k) * 512 + threadIdx.x, n);
  partial[threadIdx.x] = sum;
  for (int half = 256; half >= 32; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] = sum += partial[threadIdx.x + half];
  }
  if (threadIdx.x < 32) sum = butterfly_sum(sum);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

KERNEL(upsweep) {
  __shared__ float tree[1024];
  for (int k = 0; k < 2; ++k) tree[2 * threadIdx.x + k] = load(in, 2 * global_id() + k, n);
  for (int gap = 1; gap < 1024; gap *= 2) {
    __syncthreads();
    const int right = 2 * gap * (threadIdx.x + 1) - 1;
    if (right < 1024) tree[right] += tree[right - gap];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = tree[1023];
}

KERNEL(last_of_a_scan) {
  __shared__ float prefix[384];
  prefix[threadIdx.x] = load(in, global_id(), n);
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    __syncthreads();
    const float before = threadIdx.x >= gap ? prefix[threadIdx.x - gap] : 0;
    __syncthreads();
    prefix[threadIdx.x] += before;
  }
  if (threadIdx.x == blockDim.x - 1) out[blockIdx.x] = prefix[threadIdx.x];
}

KERNEL(leader_adds_tile) {
  __shared__ float tile[1024];
  tile[threadIdx.x] = load(in, global_id(), n);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = strided_sum<double>(tile, 0, blockDim.x, 1);
}

KERNEL(one_wave_blocks) {
  const float sum = butterfly_sum(load(in, global_id(), n));
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

KERNEL(fold_in_half) {
  const int half = (n + 1) / 2;
  if (global_id() < half) out[global_id()] = in[global_id()] + load(in, global_id() + half, n);
}

KERNEL(pairwise_in_private_array) {
  if (global_id() * 80 >= n) return;
  float terms[80];
  int count = min(80, n - global_id() * 80);
  for (int k = 0; k < count; ++k) terms[k] = in[global_id() * 80 + k];
  for (; count > 1; count = (count + 1) / 2)
    for (int k = 0; 2 * k < count; ++k) terms[k] = terms[2 * k] + load(terms, 2 * k + 1, count);
  out[global_id()] = terms[0];
}

KERNEL(threads_take_turns) {
  __shared__ float total;
  const float mine = load(in, 2 * global_id(), n) + load(in, 2 * global_id() + 1, n);
  for (unsigned turn = 0; turn < blockDim.x; ++turn) {
    if (threadIdx.x == turn) total = turn == 0 ? mine : total + mine;
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = total;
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

KERNEL(float4_grid_stride) {
  float sum = load(in, n / 4 * 4 + global_id(), n);
  for (int i = global_id(); i < n / 4; i += grid_size()) {
    const float4 v = reinterpret_cast<const float4*>(in)[i];
    sum += (v.x + v.y) + (v.z + v.w);
  }
  store_total(out, sum);
}

KERNEL(compensated) {
  float sum = 0;
  float lost = 0;
  for (int i = global_id(); i < n; i += grid_size()) {
    const float term = in[i] - lost;
    const float next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  store_total(out, sum);
}

KERNEL(static_schedule) {
  const int share = (n + grid_size() - 1) / grid_size();
  const int first = global_id() * share;
  store_total(out, strided_sum<double>(in, first, min(n, first + share), 1));
}

KERNEL(lone_block) { store_total(out, strided_sum<double>(in, threadIdx.x, n, blockDim.x)); }

KERNEL(shared_row_a_thread) {
  __shared__ float slots[128][16];
  for (float& slot : slots[threadIdx.x]) slot = 0;
  for (int i = global_id(), k = 0; i < n; i += grid_size(), ++k)
    slots[threadIdx.x][k % 16] += in[i];
  store_total(out, strided_sum<float>(slots[threadIdx.x], 0, 16, 1));
}

KERNEL(swapped_thread_and_block) {
  store_total(out, strided_sum<float>(in, threadIdx.x * gridDim.x + blockIdx.x, n, grid_size()));
}

template <auto Kernel, int Blocks, int Threads>
void two_passes(const Problem& p, Gpu& gpu) {
  float* const partials = Blocks == 1 ? p.out : gpu.scratch<float>(Blocks);
  Kernel<<<Blocks, Threads>>>(p.in, partials, p.count);
  if (Blocks > 1) lone_block<<<1, 128>>>(partials, p.out, Blocks);
}

// These add to buckets that start at zero.
#define BUCKET_KERNEL(name) __global__ void name(const float* in, double* buckets, int n)

__device__ float my_terms(const float* in, int n, int terms) {
  const int first = blockIdx.x * blockDim.x * terms;
  return strided_sum<float>(in, first + threadIdx.x, min(n, int(first + blockDim.x * terms)),
                            blockDim.x);
}

BUCKET_KERNEL(atomic_a_wave) {
  const float sum = butterfly_sum(my_terms(in, n, 4));
  if (threadIdx.x % 32 == 0) atomicAdd(buckets, double{sum});
}

BUCKET_KERNEL(atomic_a_thread) { atomicAdd(buckets, double{my_terms(in, n, 10)}); }

BUCKET_KERNEL(atomics_to_own_bucket) {
  if (global_id() < n) atomicAdd(buckets + blockIdx.x % 4096, double{in[global_id()]});
}

BUCKET_KERNEL(one_shared_total) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, my_terms(in, n, 6));
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(buckets + blockIdx.x % 64, double{total});
}

BUCKET_KERNEL(column_totals_by_batch) {
  buckets[global_id()] += strided_sum<float>(in, global_id(), n, grid_size());
}

BUCKET_KERNEL(quarter_wave_a_record) {
  const int first = global_id() / 8 * 300;
  float sum = strided_sum<float>(in, first + threadIdx.x % 8, min(n, first + 300), 8);
  for (int gap = 4; gap > 0; gap /= 2) sum += __shfl_down_sync(~0U, sum, gap, 8);
  if (threadIdx.x % 8 == 0) atomicAdd(buckets + global_id() / 8 % 512, double{sum});
}

__global__ void add_buckets(const double* buckets, float* out, int n) {
  double sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum += buckets[i];
  store_total(out, sum);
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

SUM(tree_then_shuffles, repeated, 512, 6144);
SUM(upsweep, repeated, 512, 1024);
SUM(last_of_a_scan, repeated, 384, 384);
SUM(leader_adds_tile, repeated, 1024, 1024);
SUM(one_wave_blocks, repeated, 32, 32);
SUM(fold_in_half, repeated, 512, 2, 512);
SUM(pairwise_in_private_array, repeated, 64, 80, 64);
SUM(threads_take_turns, repeated, 64, 128);
SUM(float4_grid_stride, two_passes, 528, 512);
SUM(compensated, two_passes, 20, 128);
SUM(static_schedule, two_passes, 64, 512);
SUM(lone_block, two_passes, 1, 1024);
SUM(shared_row_a_thread, two_passes, 240, 128);
SUM(swapped_thread_and_block, two_passes, 1000, 256);
SUM(atomic_a_wave, bucketed, 256, 1024, 1);
SUM(atomic_a_thread, bucketed, 128, 1280, 1);
SUM(atomics_to_own_bucket, bucketed, 256, 256, 4096);
SUM(one_shared_total, bucketed, 192, 1152, 64);
SUM(column_totals_by_batch, bucketed, 256, 4096, 4096, 65536);
SUM(quarter_wave_a_record, bucketed, 128, 4800, 512);
