// Sums of floats in the styles of different authors. The model is judged on them, and must never be
// fitted to them. They are meant only for sizes like those in unseen_sums.json.
#include <kstudy/reduction.hpp>

namespace {

using Problem = kstudy::Reduction<float, kstudy::Sum>;
using kstudy::ceil_div;
using kstudy::Gpu;
using std::size_t;

#define KERNEL(name) __global__ void name(const float* in, double* sums, int n)

__device__ int thread_id() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int thread_count() { return gridDim.x * blockDim.x; }
__device__ float at(const float* in, int i, int n) { return i < n ? in[i] : 0; }

template <class T>
__device__ T warp_sum(T value) {
  for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(~0U, value, offset, 32);
  return value;
}

// Only thread 0 gets the sum.
template <class T>
__device__ T block_sum(T value) {
  __shared__ T warps[32];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x < 32) value = warp_sum(threadIdx.x < blockDim.x / 32 ? warps[threadIdx.x] : T{});
  return value;
}

template <class T>
__device__ void add_to_block_slot(double* sums, T value) {
  value = block_sum(value);
  if (threadIdx.x == 0) sums[blockIdx.x] += value;
}

KERNEL(four_accumulators) {
  float acc[4] = {};
  for (int i = thread_id(); i < n; i += 4 * thread_count())
#pragma unroll
    for (int k = 0; k < 4; ++k) acc[k] += at(in, i + k * thread_count(), n);
  add_to_block_slot(sums, (acc[0] + acc[1]) + (acc[2] + acc[3]));
}

KERNEL(vector_tile_one_atomic) {
  float sum = thread_id() < n % 4 ? in[n - 1 - thread_id()] : 0;
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    const int i = (blockIdx.x * 4 + k) * blockDim.x + threadIdx.x;
    const float4 v = i < n / 4 ? reinterpret_cast<const float4*>(in)[i] : float4{};
    sum += v.x + v.y + v.z + v.w;
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(sums, double{sum});
}

KERNEL(compare_and_swap_total) {
  double sum = 0;
  for (int i = thread_id(); i < n; i += thread_count()) sum += in[i];
  sum = block_sum(sum);
  if (threadIdx.x != 0) return;
  auto* const word = reinterpret_cast<unsigned long long*>(sums);
  unsigned long long seen = 0, expected;
  do {  // A failure means that another block has finished.
    expected = seen;
    seen = atomicCAS(word, expected, __double_as_longlong(__longlong_as_double(expected) + sum));
  } while (seen != expected);
}

KERNEL(modulo_tree) {
  __shared__ float cache[1024];
  cache[threadIdx.x] = at(in, thread_id(), n);
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if (threadIdx.x % (2 * step) == 0) cache[threadIdx.x] += cache[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = cache[0];
}

KERNEL(radix_four_tree) {
  __shared__ double cache[1024];
  for (int k = threadIdx.x; k < 1024; k += 256) cache[k] = at(in, blockIdx.x * 1024 + k, n);
  for (int step = 1; step < 1024; step *= 4) {
    __syncthreads();
    const int i = 4 * step * threadIdx.x;
    if (i < 1024) cache[i] += cache[i + step] + cache[i + 2 * step] + cache[i + 3 * step];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = cache[0];
}

KERNEL(staged_then_own_run) {
  __shared__ float stage[96 * 64];
  for (int k = threadIdx.x; k < 96 * 64; k += 96) stage[k] = at(in, blockIdx.x * 96 * 64 + k, n);
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 64; ++k) sum += stage[threadIdx.x * 64 + k];
  add_to_block_slot(sums, sum);
}

KERNEL(every_warp_adds_the_tile) {
  __shared__ float values[256];
  values[threadIdx.x] = at(in, thread_id(), n);
  __syncthreads();
  double sum = 0;
  for (unsigned k = 0; k < blockDim.x; ++k) sum += values[k];
  if (threadIdx.x % 32 == 0) atomicAdd(sums + thread_id() / 32 % 640, sum / (blockDim.x / 32));
}

KERNEL(six_segments) {
  const int length = (n + gridDim.x - 1) / gridDim.x;
  const int end = min(n, int(blockIdx.x + 1) * length);
  double sum = 0;
  for (int i = blockIdx.x * length + threadIdx.x; i < end; i += blockDim.x) sum += in[i];
  add_to_block_slot(sums, sum);
}

KERNEL(single_warp_prefetching) {
  double sum = 0;
  for (int first = threadIdx.x; first < n; first += 32 * 24) {
    float ahead[24];
#pragma unroll
    for (int k = 0; k < 24; ++k) ahead[k] = at(in, first + 32 * k, n);
    float batch = 0;
#pragma unroll
    for (int k = 0; k < 24; ++k) batch += ahead[k];
    sum += batch;
  }
  sum = warp_sum(sum);
  if (threadIdx.x == 0) *sums = sum;
}

KERNEL(blocks_of_four_threads) {
  __shared__ float part[4];
  float sum = 0;
  for (int k = threadIdx.x; k < 64; k += 4) sum += at(in, blockIdx.x * 64 + k, n);
  part[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd(sums + blockIdx.x % 1024, double{part[0] + part[1] + part[2] + part[3]});
}

KERNEL(page_a_thread) {
  const int end = min(n, (thread_id() + 1) * 1024);
  double sum = 0;
  for (int i = thread_id() * 1024; i < end; ++i) sum += in[i];
  add_to_block_slot(sums, sum);
}

KERNEL(accumulator_in_memory) {
  for (int i = thread_id(); i < n; i += thread_count()) sums[thread_id()] += in[i];
}

KERNEL(first_lane_works) {
  double sum = 0;
  if (threadIdx.x % 32 == 0)
    for (int i = thread_id() / 32; i < n; i += thread_count() / 32) sum += in[i];
  add_to_block_slot(sums, sum);
}

// Lane l of a warp adds row l of a triangle of 528 values.
KERNEL(ragged_rows) {
  const int lane = threadIdx.x % 32;
  const int first = thread_id() / 32 * 528 + lane * (lane + 1) / 2;
  float sum = 0;
  for (int k = 0; k <= lane && first + k < n; ++k) sum += in[first + k];
  add_to_block_slot(sums, sum);
}

// A block takes 8 adjacent columns of a matrix that is 4096 wide, and a warp one of them.
KERNEL(warp_a_column) {
  double sum = 0;
  for (int i = threadIdx.x % 32 * 4096 + thread_id() / 32; i < n; i += 32 * 4096) sum += in[i];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) sums[thread_id() / 32] = sum;
}

KERNEL(atomic_by_lane) {
  if (thread_id() < n) atomicAdd(sums + threadIdx.x % 16, double{in[thread_id()]});
}

KERNEL(shared_bins) {
  __shared__ float bins[8];
  if (threadIdx.x < 8) bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(bins + threadIdx.x % 8, at(in, thread_id(), n));
  __syncthreads();
  if (threadIdx.x < 8)
    atomicAdd(sums + blockIdx.x % 32 * 8 + threadIdx.x, double{bins[threadIdx.x]});
}

KERNEL(launch_a_chunk) { add_to_block_slot(sums, at(in, thread_id(), n)); }

template <class T>
__global__ void finish(const T* sums, float* out, int n, int stride) {
  double sum = 0;
  for (int i = threadIdx.x * stride; i < n; i += blockDim.x * stride) sum += sums[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) *out = sum;
}

// `Kernel` adds into `Slots` sums that start at zero, or with 0 into one for each block.
template <auto Kernel, int Threads, int Slots>
void run(const Problem& p, Gpu& gpu, size_t blocks, size_t chunk) {
  const size_t slots = Slots ? Slots : blocks;
  double* const sums = gpu.scratch<double>(slots);
  kstudy::check(hipMemsetAsync(sums, 0, slots * sizeof(double)));
  for (size_t first = 0; first < p.count; first += chunk)
    Kernel<<<blocks, Threads>>>(p.in + first, sums,
                                p.count - first < chunk ? p.count - first : chunk);
  const int threads = slots > 1024 ? 1024 : 64;
  finish<<<1, threads>>>(sums, p.out, slots, 1);
}

template <auto Kernel, int Blocks, int Threads, int Slots = 0>
void fixed_grid(const Problem& p, Gpu& gpu) {
  run<Kernel, Threads, Slots>(p, gpu, Blocks, p.count);
}

template <auto Kernel, int TermsPerBlock, int Threads, int Slots = 0>
void tiled(const Problem& p, Gpu& gpu) {
  run<Kernel, Threads, Slots>(p, gpu, ceil_div(p.count, TermsPerBlock), p.count);
}

template <auto Kernel, int Blocks, int Threads>
void chunked(const Problem& p, Gpu& gpu) {
  run<Kernel, Threads, 0>(p, gpu, Blocks, Blocks * Threads);
}

// These overwrite a copy of the input.
__global__ void launch_a_level(float* data, int n, int step) {
  const size_t i = size_t{2} * step * thread_id();
  if (i + step < n) data[i] += data[i + step];
}

__global__ void tree_in_global_memory(float* data, int n, int) {
  const int i = 2 * blockIdx.x * blockDim.x + threadIdx.x;
  for (int half = blockDim.x; half > 0; half /= 2) {
    if (threadIdx.x < half && i + half < n) data[i] += data[i + half];
    __syncthreads();
  }
}

// Goes on until every `Span`th value is the sum of its span. A launch merges `Radix` spans.
template <auto Kernel, int Threads, int Radix, int Span>
void in_place(const Problem& p, Gpu& gpu) {
  float* const data = gpu.scratch<float>(p.count);
  kstudy::check(hipMemcpyAsync(data, p.in, p.count * sizeof(float), hipMemcpyDeviceToDevice));
  for (int step = 1; step < Span; step *= Radix)
    Kernel<<<ceil_div(p.count, size_t{2} * step * Threads), Threads>>>(data, p.count, step);
  finish<<<1, 512>>>(data, p.out, p.count, Span);
}

}  // namespace

#define SUM(name, launch, ...)                                                                 \
  static void launch_##name(const Problem& p, Gpu& gpu) { launch<name, __VA_ARGS__>(p, gpu); } \
  KSTUDY_VARIANT(reduction, unseen_##name, launch_##name, #__VA_ARGS__, kstudy::nondeterministic)

SUM(four_accumulators, fixed_grid, 1024, 256);
SUM(vector_tile_one_atomic, tiled, 4096, 256, 1);
SUM(compare_and_swap_total, fixed_grid, 264, 1024, 1);
SUM(modulo_tree, tiled, 1024, 1024);
SUM(radix_four_tree, tiled, 1024, 256);
SUM(staged_then_own_run, tiled, 6144, 96);
SUM(every_warp_adds_the_tile, tiled, 256, 256, 640);
SUM(six_segments, fixed_grid, 6, 384);
SUM(single_warp_prefetching, fixed_grid, 1, 32);
SUM(blocks_of_four_threads, tiled, 64, 4, 1024);
SUM(page_a_thread, tiled, 131072, 128);
SUM(accumulator_in_memory, fixed_grid, 48, 256, 12288);
SUM(first_lane_works, fixed_grid, 512, 256);
SUM(ragged_rows, tiled, 2112, 128);
SUM(warp_a_column, fixed_grid, 512, 256, 4096);
SUM(atomic_by_lane, tiled, 512, 512, 16);
SUM(shared_bins, tiled, 256, 256, 256);
SUM(launch_a_chunk, chunked, 40, 512);
SUM(launch_a_level, in_place, 256, 2, 65536);
SUM(tree_in_global_memory, in_place, 256, 512, 512);
