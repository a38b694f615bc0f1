// Sums of floats in the styles of different authors. The model is judged on them, and must never be
// fitted to them. They are meant only for sizes like those in unseen_sums.json.
#include <kstudy/reduction.hpp>

namespace {

using Problem = kstudy::Reduction<float, kstudy::Sum>;
using kstudy::ceil_div;
using kstudy::Gpu;
using std::size_t;

#define KERNEL(name) __global__ void name(const float* in, double* totals, int n)

__device__ int global_id() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int grid_size() { return gridDim.x * blockDim.x; }
__device__ float load(const float* in, int i, int n) { return i < n ? in[i] : 0; }

template <class T>
__device__ T butterfly(T value) {
  for (int mask = 1; mask < 32; mask *= 2) value += __shfl_xor_sync(~0U, value, mask, 32);
  return value;
}

// The block's size must be a power of two.
template <int Threads, class T>
__device__ void store_block_total(double* totals, T value) {
  __shared__ T tree[Threads];
  tree[threadIdx.x] = value;
  for (unsigned half = Threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) tree[threadIdx.x] += tree[threadIdx.x + half];
  }
  if (threadIdx.x == 0) totals[blockIdx.x] = tree[0];
}

template <int Buckets, class T>
__device__ void add_warp_total(double* totals, T value) {
  value = butterfly(value);
  if (threadIdx.x % 32 == 0) atomicAdd(totals + global_id() / 32 % Buckets, double{value});
}

KERNEL(resident_quads) {
  float sum = load(in, n / 4 * 4 + global_id(), n);
  for (int i = global_id(); i < n / 4; i += grid_size()) {
    const float4 quad = reinterpret_cast<const float4*>(in)[i];
    sum += (quad.x + quad.y) + (quad.z + quad.w);
  }
  store_block_total<512>(totals, sum);
}

KERNEL(unrolled_warp_strips) {
  const int first = global_id() / 32 * 640 + threadIdx.x % 32;
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 20; ++k) sum += load(in, first + 32 * k, n);
  add_warp_total<128>(totals, sum);
}

KERNEL(add_while_loading) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  store_block_total<128>(totals, load(in, i, n) + load(in, i + 128, n));
}

KERNEL(kahan_small_grid) {
  float sum = 0, lost = 0;
  for (int i = global_id(); i < n; i += grid_size()) {
    const float term = in[i] - lost, next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  store_block_total<256>(totals, sum);
}

KERNEL(lone_block_of_pairs) {
  double sum = threadIdx.x == 0 && n % 2 ? in[n - 1] : 0;
  for (int i = threadIdx.x; i < n / 2; i += blockDim.x) {
    const float2 pair = reinterpret_cast<const float2*>(in)[i];
    sum += pair.x + pair.y;
  }
  store_block_total<1024>(totals, sum);
}

KERNEL(one_thread_blocks) {
  double sum = 0;
  for (int i = blockIdx.x; i < n; i += gridDim.x) sum += in[i];
  totals[blockIdx.x] = sum;
}

KERNEL(half_warp_blocks) {
  __shared__ float values[16];
  values[threadIdx.x] = load(in, global_id(), n);
  __syncthreads();
  if (threadIdx.x != 0) return;
  float sum = 0;
  for (const float value : values) sum += value;
  atomicAdd(totals + blockIdx.x % 2048, double{sum});
}

KERNEL(last_of_a_scan) {
  __shared__ float scan[2][1024];
  const int t = threadIdx.x;
  int from = 0;
  scan[0][t] = load(in, global_id(), n);
  for (int reach = 1; reach < 1024; reach *= 2, from ^= 1) {
    __syncthreads();
    scan[from ^ 1][t] = scan[from][t] + (t >= reach ? scan[from][t - reach] : 0);
  }
  if (t == 1023) totals[blockIdx.x] = scan[from][t];
}

KERNEL(equal_shares) {
  const int share = (n + grid_size() - 1) / grid_size();
  const int end = min(n, (global_id() + 1) * share);
  double sum = 0;
  for (int i = global_id() * share; i < end; ++i) sum += in[i];
  totals[global_id()] = sum;
}

KERNEL(runs_of_forty) {
  float sum = 0;
  for (int k = 0; k < 40; ++k) sum += load(in, global_id() * 40 + k, n);
  store_block_total<256>(totals, sum);
}

KERNEL(warps_share_a_word) { add_warp_total<1>(totals, load(in, global_id(), n)); }

KERNEL(hashed_buckets) {
  for (int i = global_id(); i < n; i += grid_size())
    atomicAdd(totals + (i * 2654435761U >> 23), double{in[i]});
}

KERNEL(shared_running_total) {
  __shared__ double total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 6; ++k) sum += load(in, global_id() + k * grid_size(), n);
  atomicAdd(&total, double{sum});
  __syncthreads();
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

KERNEL(unpadded_accumulator_rows) {
  __shared__ float rows[128][32];
  float* const mine = rows[threadIdx.x];
  for (int k = 0; k < 32; ++k) mine[k] = 0;
  for (int i = global_id(), k = 0; i < n; i += grid_size(), ++k) mine[k % 32] += in[i];
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += mine[k];
  add_warp_total<32>(totals, sum);
}

KERNEL(unpadded_square_tile) {
  __shared__ float tile[64][64];
  for (int k = threadIdx.x; k < 4096; k += 256)
    tile[k % 64][k / 64] = load(in, blockIdx.x * 4096 + k, n);
  __syncthreads();
  float sum = 0;
  for (int k = threadIdx.x / 64; k < 64; k += 4) sum += tile[threadIdx.x % 64][k];
  store_block_total<256>(totals, sum);
}

// In each stretch of 32 rows, one lane after another adds its own row of 8.
KERNEL(lanes_take_turns) {
  double sum = 0;
  for (int first = global_id() / 32 * 256; first < n; first += grid_size() * 8)
    for (int turn = 0; turn < 32; ++turn) {
      if (threadIdx.x % 32 == turn)
        for (int k = 0; k < 8; ++k) sum += load(in, first + turn * 8 + k, n);
      __syncwarp();
    }
  add_warp_total<16>(totals, sum);
}

KERNEL(swapped_indices) {
  float sum = 0;
  for (int i = threadIdx.x * gridDim.x + blockIdx.x; i < n; i += grid_size()) sum += in[i];
  store_block_total<256>(totals, sum);
}

// The multiplier is a prime that does not divide n, so every value is read once.
KERNEL(shuffled_order) {
  double sum = 0;
  for (int i = global_id(); i < n; i += grid_size()) sum += in[i * size_t{104729} % n];
  add_warp_total<64>(totals, sum);
}

KERNEL(launch_per_batch) {
  float sum = 0;
  for (int i = global_id(); i < n; i += grid_size()) sum += in[i];
  add_warp_total<8>(totals, sum);
}

__global__ void fold_in_half(const float* in, float* out, int n) {
  const int half = (n + 1) / 2, i = global_id();
  if (i < half) out[i] = in[i] + load(in, i + half, n);
}

__global__ void add_totals(const double* totals, float* out, int n) {
  __shared__ double warps[16];
  double sum = 0;
  for (int i = threadIdx.x; i < n; i += 512) sum += totals[i];
  sum = butterfly(sum);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int k = 1; k < 16; ++k) sum += warps[k];
  *out = sum;
}

// `Kernel` adds into `Buckets` totals that start at zero, or with 0 stores one for each block.
template <auto Kernel, int Threads, int Buckets>
void two_stages(const Problem& p, Gpu& gpu, size_t blocks, size_t batch) {
  const size_t count = Buckets ? Buckets : blocks;
  double* const totals = gpu.scratch<double>(count);
  if (Buckets) kstudy::check(hipMemsetAsync(totals, 0, count * sizeof(double)));
  for (size_t done = 0; done < p.count; done += batch) {
    const size_t left = p.count - done;
    Kernel<<<blocks, Threads>>>(p.in + done, totals, left < batch ? left : batch);
  }
  add_totals<<<1, 512>>>(totals, p.out, count);
}

template <auto Kernel, int Blocks, int Threads, int Buckets = 0, int Batch = 0>
void grid_of(const Problem& p, Gpu& gpu) {
  two_stages<Kernel, Threads, Buckets>(p, gpu, Blocks, Batch ? Batch : p.count);
}

template <auto Kernel, int TermsPerThread, int Threads, int Buckets = 0>
void covering(const Problem& p, Gpu& gpu) {
  two_stages<Kernel, Threads, Buckets>(p, gpu, ceil_div(p.count, TermsPerThread * Threads),
                                       p.count);
}

template <auto Kernel, int Threads>
void until_one_is_left(const Problem& p, Gpu& gpu) {
  float* const folded = gpu.scratch<float>(ceil_div(p.count, 2));
  const float* from = p.in;
  for (size_t n = p.count; n > 2; n = ceil_div(n, 2), from = folded)
    Kernel<<<ceil_div(n, 2 * Threads), Threads>>>(from, folded, n);
  Kernel<<<1, 1>>>(from, p.out, p.count < 2 ? p.count : 2);
}

}  // namespace

#define SUM(name, launch, ...)                                                                 \
  static void launch_##name(const Problem& p, Gpu& gpu) { launch<name, __VA_ARGS__>(p, gpu); } \
  KSTUDY_VARIANT(reduction, unseen_##name, launch_##name, #__VA_ARGS__, kstudy::nondeterministic)

SUM(resident_quads, grid_of, 528, 512);
SUM(unrolled_warp_strips, covering, 20, 192, 128);
SUM(add_while_loading, covering, 2, 128);
SUM(kahan_small_grid, grid_of, 20, 256);
SUM(lone_block_of_pairs, grid_of, 1, 1024);
SUM(one_thread_blocks, grid_of, 2000, 1);
SUM(half_warp_blocks, covering, 1, 16, 2048);
SUM(last_of_a_scan, covering, 1, 1024);
SUM(equal_shares, grid_of, 30, 64, 1920);
SUM(runs_of_forty, covering, 40, 256);
SUM(warps_share_a_word, covering, 1, 256, 1);
SUM(hashed_buckets, grid_of, 640, 256, 512);
SUM(shared_running_total, covering, 6, 128);
SUM(unpadded_accumulator_rows, grid_of, 792, 128, 32);
SUM(unpadded_square_tile, covering, 16, 256);
SUM(lanes_take_turns, grid_of, 200, 128, 16);
SUM(swapped_indices, grid_of, 1500, 256);
SUM(shuffled_order, grid_of, 396, 384, 64);
SUM(launch_per_batch, grid_of, 16, 256, 8, 50000);
SUM(fold_in_half, until_one_is_left, 512);
