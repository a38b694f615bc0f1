// Correct sums of floats, most of them slow. The model is judged on them, and never fitted to them.
// They are meant for 1 to about 100 million elements in an aligned buffer.
#include <kstudy/reduction.hpp>

namespace {

using Problem = kstudy::Reduction<float, kstudy::Sum>;
using kstudy::ceil_div;
using kstudy::Gpu;
using std::size_t;

#define KERNEL(name) __global__ void name(const float* in, double* sums, int n)

__device__ int global_id() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int grid_size() { return gridDim.x * blockDim.x; }
__device__ float load(const float* in, int i, int n) { return i < n ? in[i] : 0; }

template <class T>
__device__ T butterfly(T value) {
  for (int mask = 1; mask < 32; mask *= 2) value += __shfl_xor_sync(~0U, value, mask, 32);
  return value;
}

// For a block of whole warps, once in a kernel. Only thread 0 gets the total.
template <class T>
__device__ T block_total(T value) {
  __shared__ T warps[32];
  value = butterfly(value);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0)
    for (unsigned w = 1; w < blockDim.x / 32; ++w) value += warps[w];
  return value;
}

template <class T>
__device__ void store_block_total(double* sums, T value) {
  value = block_total(value);
  if (threadIdx.x == 0) sums[blockIdx.x] = value;
}

// OpenMP's static schedule: few threads, and each walks its own long run.
KERNEL(ported_static_schedule) {
  const int share = (n + grid_size() - 1) / grid_size();
  const int end = min(n, (global_id() + 1) * share);
  double sum = 0;
  for (int i = global_id() * share; i < end; ++i) sum += in[i];
  sums[global_id()] = sum;
}

// One block, so that __syncthreads is enough: one SM does all the work.
KERNEL(lonely_block) {
  double sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum += in[i];
  store_block_total(sums, sum);
}

// <<<N, 1>>>: a block of one thread leaves 31 lanes idle.
KERNEL(solo_thread_blocks) {
  const int first = blockIdx.x * 200, end = min(n, first + 200);
  float sum = 0;
  for (int i = first; i < end; ++i) sum += in[i];
  sums[blockIdx.x] = sum;
}

// A prefix sum of which only the last value is kept: n log n additions, two barriers a level.
KERNEL(scan_keep_last) {
  __shared__ float scan[512];
  scan[threadIdx.x] = load(in, global_id(), n);
  for (unsigned back = 1; back < 512; back *= 2) {
    __syncthreads();
    const float before = threadIdx.x >= back ? scan[threadIdx.x - back] : 0;
    __syncthreads();
    scan[threadIdx.x] += before;
  }
  if (threadIdx.x == 511) sums[blockIdx.x] = scan[511];
}

// A whole tree, with its barriers, runs inside the loop for every 128 values.
KERNEL(eager_tree_each_trip) {
  __shared__ float tree[128];
  double sum = 0;
  for (int first = blockIdx.x * 128; first < n; first += grid_size()) {
    tree[threadIdx.x] = load(in, first + threadIdx.x, n);
    __syncthreads();
    for (unsigned half = 64; half > 0; half /= 2) {
      if (threadIdx.x < half) tree[threadIdx.x] += tree[threadIdx.x + half];
      __syncthreads();
    }
    if (threadIdx.x == 0) sum += tree[0];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

// Each thread's 16 bins are adjacent in shared memory: 16-way bank conflicts.
KERNEL(banked_private_bins) {
  __shared__ float bins[192][16];
  float* const mine = bins[threadIdx.x];
  for (int k = 0; k < 16; ++k) mine[k] = 0;
  for (int i = global_id(), trip = 0; i < n; i += grid_size(), ++trip) mine[trip % 16] += in[i];
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += mine[k];
  store_block_total(sums, sum);
}

// An unpadded tile, written and read by columns: 32-way conflicts, and then one warp works alone.
KERNEL(unpadded_square_tile) {
  __shared__ float tile[32][32];
  tile[threadIdx.x % 32][threadIdx.x / 32] = load(in, global_id(), n);
  __syncthreads();
  if (threadIdx.x >= 32) return;
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += tile[threadIdx.x][k];
  sum = butterfly(sum);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

// Every warp loads 32 values, and then contends for the one total.
KERNEL(crowded_total_per_warp) {
  const float sum = butterfly(load(in, global_id(), n));
  if (threadIdx.x % 32 == 0) atomicAdd(sums, double{sum});
}

// Every thread adds 12 adjacent values, and then contends for its block's global slot.
KERNEL(dozen_then_block_atomic) {
  if (global_id() * 12 >= n) return;
  float sum = 0;
  for (int k = 0; k < 12; ++k) sum += load(in, global_id() * 12 + k, n);
  atomicAdd(sums + blockIdx.x, double{sum});
}

// Hashing cures the contention, but each value still costs a scattered global atomic.
KERNEL(hashed_counters) {
  for (int i = global_id(); i < n; i += grid_size())
    atomicAdd(sums + (i * 2654435761U >> 19), double{in[i]});
}

// All the threads of a block contend for one double in shared memory.
KERNEL(communal_shared_double) {
  __shared__ double total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 8; ++k) sum += load(in, global_id() + k * grid_size(), n);
  atomicAdd(&total, double{sum});
  __syncthreads();
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

// A critical section made of barriers: the threads take turns, one lane at a time.
KERNEL(polite_turn_taking) {
  __shared__ float total;
  float sum = 0;
  for (int k = threadIdx.x; k < 384; k += 64) sum += load(in, blockIdx.x * 384 + k, n);
  for (unsigned turn = 0; turn < blockDim.x; ++turn) {
    if (threadIdx.x == turn) total = turn == 0 ? sum : total + sum;
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

// Neighbouring lanes take different loops over the thirds of the input, so warps diverge.
KERNEL(three_crews) {
  const int rank = global_id() / 3, crew_size = grid_size() / 3, third = n / 3;
  double sum = 0;
  if (global_id() % 3 == 0) {
    for (int i = rank; i < third; i += crew_size) sum += in[i];
  } else if (global_id() % 3 == 1) {
    for (int i = 2 * third - 1 - rank; i >= third; i -= crew_size) sum += in[i];
  } else {
    for (int i = 2 * third + 2 * rank; i < n; i += 2 * crew_size) sum += in[i] + load(in, i + 1, n);
  }
  store_block_total(sums, sum);
}

// Column-major order over a row-major image 1920 wide: a division a pixel, and lanes a row apart.
KERNEL(fortran_order_image) {
  const int height = (n + 1919) / 1920;
  double sum = 0;
  for (int k = global_id(); k < height * 1920; k += grid_size())
    sum += load(in, k % height * 1920 + k / height, n);
  store_block_total(sums, sum);
}

// Pairwise summation of a private copy, which is too big for registers and lives in local memory.
KERNEL(spilled_pairwise) {
  float copy[300];
  int count = 0;
  for (int i = global_id(); i < n; i += grid_size()) copy[count++] = in[i];
  for (int step = 1; step < count; step *= 2)
    for (int k = 0; k + step < count; k += 2 * step) copy[k] += copy[k + step];
  store_block_total(sums, count > 0 ? copy[0] : 0);
}

// Decent, but Kahan's chain of dependent additions runs on a grid too small to hide it.
KERNEL(careful_kahan) {
  float sum = 0, lost = 0;
  for (int i = global_id(); i < n; i += grid_size()) {
    const float term = in[i] - lost, next = sum + term;
    lost = fabsf(next) < 3e38F ? (next - sum) - term : 0;
    sum = next;
  }
  store_block_total(sums, sum);
}

// Decent: 8-byte loads in a grid-stride loop, with only the second launch to spare.
KERNEL(tidy_pairs) {
  float sum = global_id() == 0 && n % 2 == 1 ? in[n - 1] : 0;
  for (int i = global_id(); i < n / 2; i += grid_size()) {
    const float2 pair = reinterpret_cast<const float2*>(in)[i];
    sum += pair.x + pair.y;
  }
  store_block_total(sums, sum);
}

// A launch for each of 10 interleaved channels: strided loads fetch the input many times over.
__global__ void channel_by_channel(const float* in, double* sums, int n, int channel) {
  float sum = 0;
  for (int i = global_id() * 10 + channel; i < n; i += grid_size() * 10) sum += in[i];
  store_block_total(sums + channel * gridDim.x, sum);
}

// A vector addition for each row of 50,000 values: over a thousand short launches.
KERNEL(rowwise_axpy) {
  if (global_id() < n) sums[global_id()] += in[global_id()];
}

// Decent but for its traffic: each launch adds the top half to the bottom half, into a new array.
__global__ void origami_halving(const float* in, float* out, int n) {
  const int i = global_id(), half = (n + 1) / 2;
  if (i < half) out[i] = in[i] + load(in, i + half, n);
}

__global__ void final_total(const double* sums, float* out, int n) {
  double sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum += sums[i];
  sum = block_total(sum);
  if (threadIdx.x == 0) *out = sum;
}

double* zeroed(Gpu& gpu, size_t slots) {
  double* const sums = gpu.scratch<double>(slots);
  kstudy::check(hipMemsetAsync(sums, 0, slots * sizeof(double)));
  return sums;
}

void finish(const Problem& p, const double* sums, size_t slots) {
  const int threads = slots > 2048 ? 1024 : 128;
  final_total<<<1, threads>>>(sums, p.out, slots);
}

void by_channel(const Problem& p, Gpu& gpu) {
  double* const sums = gpu.scratch<double>(10 * 600);
  for (int channel = 0; channel < 10; ++channel)
    channel_by_channel<<<600, 256>>>(p.in, sums, p.count, channel);
  finish(p, sums, 10 * 600);
}

void by_row(const Problem& p, Gpu& gpu) {
  constexpr size_t width = 50000;
  double* const sums = zeroed(gpu, width);
  for (size_t first = 0; first < p.count; first += width) {
    const size_t length = p.count - first < width ? p.count - first : width;
    rowwise_axpy<<<ceil_div(length, 256), 256>>>(p.in + first, sums, length);
  }
  finish(p, sums, width);
}

void by_halves(const Problem& p, Gpu& gpu) {
  float* const buffers[2] = {gpu.scratch<float>(ceil_div(p.count, 2)),
                             gpu.scratch<float>(ceil_div(p.count, 4))};
  const float* from = p.in;
  size_t n = p.count;
  for (int pass = 0; n > 2; ++pass, n = ceil_div(n, 2)) {
    origami_halving<<<ceil_div(n, 512), 256>>>(from, buffers[pass % 2], n);
    from = buffers[pass % 2];
  }
  origami_halving<<<1, 32>>>(from, p.out, n);
}

}  // namespace

// The body of a launch function. The kernel stores its sums, or adds to sums that start at zero.
#define LAUNCH(kernel, grid, threads, slots, allocation) \
  const size_t blocks = (grid), count = (slots);         \
  double* const sums = (allocation);                     \
  (kernel)<<<blocks, (threads)>>>(p.in, sums, p.count);  \
  finish(p, sums, count)
#define STORES(kernel, grid, threads, slots) \
  LAUNCH(kernel, grid, threads, slots, gpu.scratch<double>(count))
#define ADDS(kernel, grid, threads, slots) LAUNCH(kernel, grid, threads, slots, zeroed(gpu, count))
#define CALLS(kernel, function) function(p, gpu)

#define SUM(name, how, ...)                                                         \
  static void launch_##name(const Problem& p, Gpu& gpu) { how(name, __VA_ARGS__); } \
  KSTUDY_VARIANT(reduction, unseen_##name, launch_##name, #__VA_ARGS__, kstudy::nondeterministic)

SUM(ported_static_schedule, STORES, 16, 128, 2048);
SUM(lonely_block, STORES, 1, 1024, 1);
SUM(solo_thread_blocks, STORES, ceil_div(p.count, 200), 1, blocks);
SUM(scan_keep_last, STORES, ceil_div(p.count, 512), 512, blocks);
SUM(eager_tree_each_trip, STORES, 300, 128, blocks);
SUM(banked_private_bins, STORES, 800, 192, blocks);
SUM(unpadded_square_tile, STORES, ceil_div(p.count, 1024), 1024, blocks);
SUM(crowded_total_per_warp, ADDS, ceil_div(p.count, 256), 256, 1);
SUM(dozen_then_block_atomic, ADDS, ceil_div(p.count, 12 * 320), 320, blocks);
SUM(hashed_counters, ADDS, 2000, 256, 8192);
SUM(communal_shared_double, STORES, ceil_div(p.count, 8 * 256), 256, blocks);
SUM(polite_turn_taking, STORES, ceil_div(p.count, 384), 64, blocks);
SUM(three_crews, STORES, 200, 384, blocks);
SUM(fortran_order_image, STORES, 1000, 512, blocks);
SUM(spilled_pairwise, STORES, ceil_div(p.count, 300 * 128), 128, blocks);
SUM(careful_kahan, STORES, 128, 256, blocks);
SUM(tidy_pairs, STORES, 528, 512, blocks);
SUM(channel_by_channel, CALLS, by_channel);
SUM(rowwise_axpy, CALLS, by_row);
SUM(origami_halving, CALLS, by_halves);
