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

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int thread_count() { return gridDim.x * blockDim.x; }
__device__ float or_zero(const float* in, int i, int n) { return i < n ? in[i] : 0; }

template <int Lanes = 32>
__device__ float butterfly(float value) {
  for (int bit = 1; bit < Lanes; bit *= 2)
    value += __shfl_xor_sync(~0U >> (32 - Lanes), value, bit);
  return value;
}

__device__ void store_block_sum(float* out, float value) {
  __shared__ float of_wave[32];
  value = butterfly(value);
  if (threadIdx.x % 32 == 0) of_wave[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  value = butterfly(or_zero(of_wave, threadIdx.x, blockDim.x / 32));
  if (threadIdx.x == 0) out[blockIdx.x] = value;
}

KERNEL(twelve_loads_in_flight) {
  const int first = blockIdx.x * 12 * 512 + threadIdx.x;
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 12; ++k) sum += or_zero(in, first + k * 512, n);
  store_block_sum(out, sum);
}

KERNEL(strided_index_tree) {
  __shared__ float cells[512];
  for (int k = threadIdx.x; k < 512; k += 256) cells[k] = or_zero(in, blockIdx.x * 512 + k, n);
  for (int gap = 1; gap < 512; gap *= 2) {
    __syncthreads();
    const int cell = 2 * gap * threadIdx.x;
    if (cell < 512) cells[cell] += cells[cell + gap];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = cells[0];
}

KERNEL(leader_adds_all) {
  __shared__ float cells[640];
  cells[threadIdx.x] = or_zero(in, thread_index(), n);
  __syncthreads();
  if (threadIdx.x != 0) return;
  float sum = 0;
  for (int k = 0; k < blockDim.x; ++k) sum += cells[k];
  out[blockIdx.x] = sum;
}

KERNEL(end_of_a_scan) {
  __shared__ float prefix[2][384];
  const int t = threadIdx.x;
  int side = 0;
  prefix[side][t] = or_zero(in, thread_index(), n);
  for (int gap = 1; gap < 384; gap *= 2, side ^= 1) {
    __syncthreads();
    prefix[side ^ 1][t] = prefix[side][t] + (t >= gap ? prefix[side][t - gap] : 0);
  }
  if (t == 383) out[blockIdx.x] = prefix[side][t];
}

KERNEL(eight_thread_blocks) {
  const int i = blockIdx.x * 16 + threadIdx.x;
  const float sum = butterfly<8>(or_zero(in, i, n) + or_zero(in, i + 8, n));
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

KERNEL(fold_in_half) {
  const int half = (n + 1) / 2;
  const int i = thread_index();
  if (i < half) out[i] = in[i] + or_zero(in, i + half, n);
}

KERNEL(waves_take_turns) {
  __shared__ float running[32];
  const float value = or_zero(in, thread_index(), n);
  const int lane = threadIdx.x % 32;
  for (int turn = 0; turn < blockDim.x / 32; ++turn) {
    if (threadIdx.x / 32 == turn) running[lane] = turn == 0 ? value : running[lane] + value;
    __syncthreads();
  }
  if (threadIdx.x >= 32) return;
  const float sum = butterfly(running[lane]);
  if (lane == 0) out[blockIdx.x] = sum;
}

KERNEL(block_a_column) {
  float sum = 0;
  for (int row = threadIdx.x; row < 2048; row += blockDim.x)
    sum += or_zero(in, row * gridDim.x + blockIdx.x, n);
  store_block_sum(out, sum);
}

// Launches `Kernel` until one value is left. A block leaves `Outputs` sums, each of `Inputs`
// values.
template <auto Kernel, int Threads, int Inputs, int Outputs = 1>
void in_levels(const Problem& p, Gpu& gpu) {
  const float* in = p.in;
  size_t count = p.count;
  do {
    const size_t sums = ceil_div(count, Inputs);
    float* const out = sums == 1 ? p.out : gpu.scratch<float>(sums);
    Kernel<<<ceil_div(sums, Outputs), Threads>>>(in, out, count);
    in = out;
    count = sums;
  } while (count > 1);
}

KERNEL(float4_loads) {
  float sum = or_zero(in, n / 4 * 4 + thread_index(), n);
  for (int i = thread_index(); i < n / 4; i += thread_count()) {
    const float4 v = reinterpret_cast<const float4*>(in)[i];
    sum += (v.x + v.y) + (v.z + v.w);
  }
  store_block_sum(out, sum);
}

KERNEL(kahan) {
  float sum = 0;
  float lost = 0;
  for (int i = thread_index(); i < n; i += thread_count()) {
    const float term = in[i] - lost;
    const float next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  store_block_sum(out, sum);
}

KERNEL(slice_a_thread) {
  const int length = (n + thread_count() - 1) / thread_count();
  const int end = min(n, (thread_index() + 1) * length);
  float sum = 0;
  for (int i = thread_index() * length; i < end; ++i) sum += in[i];
  store_block_sum(out, sum);
}

KERNEL(shuffle_every_step) {
  double sum = 0;
  for (int base = thread_index() / 32 * 32; base < n; base += thread_count())
    sum += butterfly(or_zero(in, base + threadIdx.x % 32, n));
  store_block_sum(out, threadIdx.x % 32 == 0 ? sum : 0);
}

KERNEL(lone_block) {
  double sum = threadIdx.x == 0 && n % 2 == 1 ? in[n - 1] : 0;
#pragma unroll 4
  for (int i = threadIdx.x; i < n / 2; i += blockDim.x) {
    const float2 pair = reinterpret_cast<const float2*>(in)[i];
    sum += pair.x + pair.y;
  }
  store_block_sum(out, sum);
}

KERNEL(pairwise_on_a_stack) {
  float stack[32];
  int depth = 0;
  for (int i = thread_index(), seen = 1; i < n; i += thread_count(), ++seen) {
    float value = in[i];
    for (int bits = seen; bits % 2 == 0; bits /= 2) value += stack[--depth];
    stack[depth++] = value;
  }
  float sum = 0;
  while (depth > 0) sum += stack[--depth];
  store_block_sum(out, sum);
}

KERNEL(ragged_runs) {
  const int lane = threadIdx.x % 32;
  constexpr int triangle = 32 * 33 / 2;
  float sum = 0;
  for (int base = thread_index() / 32 * triangle; base < n; base += thread_count() / 32 * triangle)
    for (int k = 0; k <= lane; ++k) sum += or_zero(in, base + lane * (lane + 1) / 2 + k, n);
  store_block_sum(out, sum);
}

template <auto Kernel, int Blocks, int Threads>
void fixed_grid(const Problem& p, Gpu& gpu) {
  float* const partials = Blocks == 1 ? p.out : gpu.scratch<float>(Blocks);
  Kernel<<<Blocks, Threads>>>(p.in, partials, p.count);
  if (Blocks > 1) float4_loads<<<1, 128>>>(partials, p.out, Blocks);
}

KERNEL(launch_a_chunk) { store_block_sum(out, or_zero(in, thread_index(), n)); }

template <auto Kernel, int Blocks, int Threads>
void in_chunks(const Problem& p, Gpu& gpu) {
  const size_t sums = ceil_div(p.count, Blocks * Threads) * Blocks;
  float* const partials = gpu.scratch<float>(sums);
  for (size_t done = 0; done < p.count; done += Blocks * Threads)
    Kernel<<<Blocks, Threads>>>(p.in + done, partials + done / Threads, p.count - done);
  lone_block<<<1, 512>>>(partials, p.out, sums);
}

// These add to as many as 32 totals.
#define ADDING_KERNEL(name) __global__ void name(const float* in, double* totals, int n)

ADDING_KERNEL(atomic_a_wave) {
  const float sum = butterfly(or_zero(in, thread_index(), n));
  if (threadIdx.x % 32 == 0) atomicAdd(totals, double{sum});
}

ADDING_KERNEL(atomic_a_thread) {
  float sum = 0;
  for (int i = thread_index(); i < n; i += thread_count()) sum += in[i];
  atomicAdd(totals + blockIdx.x % 4, double{sum});
}

ADDING_KERNEL(atomic_an_element) {
  for (int i = thread_index(); i < n; i += thread_count())
    atomicAdd(totals + i % 32, double{in[i]});
}

ADDING_KERNEL(one_shared_total) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  float sum = 0;
  for (int i = thread_index(); i < n; i += thread_count()) sum += in[i];
  atomicAdd(&total, sum);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(totals, double{total});
}

__global__ void round_totals(const double* totals, float* out) {
  store_block_sum(out, totals[threadIdx.x]);
}

template <auto Kernel, int Threads, int Inputs>
void into_totals(const Problem& p, Gpu& gpu) {
  double* const totals = gpu.scratch<double>(32);
  kstudy::check(hipMemsetAsync(totals, 0, 32 * sizeof(double)));
  Kernel<<<ceil_div(p.count, Inputs), Threads>>>(p.in, totals, p.count);
  round_totals<<<1, 32>>>(totals, p.out);
}

}  // namespace

#define SUM(name, launch, ...)                                                        \
  KSTUDY_VARIANT(reduction, unseen_##name, (launch<name, __VA_ARGS__>), #__VA_ARGS__, \
                 kstudy::nondeterministic)

SUM(twelve_loads_in_flight, in_levels, 512, 6144);
SUM(strided_index_tree, in_levels, 256, 512);
SUM(leader_adds_all, in_levels, 640, 640);
SUM(end_of_a_scan, in_levels, 384, 384);
SUM(eight_thread_blocks, in_levels, 8, 16);
SUM(fold_in_half, in_levels, 512, 2, 512);
SUM(waves_take_turns, in_levels, 768, 768);
SUM(block_a_column, in_levels, 128, 2048);
SUM(float4_loads, fixed_grid, 528, 512);
SUM(kahan, fixed_grid, 40, 128);
SUM(slice_a_thread, fixed_grid, 256, 192);
SUM(shuffle_every_step, fixed_grid, 64, 64);
SUM(lone_block, fixed_grid, 1, 768);
SUM(pairwise_on_a_stack, fixed_grid, 512, 128);
SUM(ragged_runs, fixed_grid, 120, 256);
SUM(launch_a_chunk, in_chunks, 128, 512);
SUM(atomic_a_wave, into_totals, 256, 256);
SUM(atomic_a_thread, into_totals, 128, 3072);
SUM(atomic_an_element, into_totals, 256, 1024);
SUM(one_shared_total, into_totals, 512, 4096);
