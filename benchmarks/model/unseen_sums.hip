// Correct sums of floats, most of them slow. The model is judged on them, and never fitted to them.
// They are meant for 1 to about 100 million elements in an aligned buffer.
#include <kstudy/reduction.hpp>

namespace {

using Problem = kstudy::Reduction<float, kstudy::Sum>;
using kstudy::ceil_div;
using kstudy::Gpu;
using std::size_t;

#define KERNEL(name) __global__ void name(const float* in, double* parts, int n)

__device__ int thread_rank() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int thread_count() { return gridDim.x * blockDim.x; }
__device__ float fetch(const float* in, int i, int n) { return i < n ? in[i] : 0; }
__device__ float across(float4 v) { return (v.x + v.y) + (v.z + v.w); }

// Only lane 0 gets the total.
template <class T>
__device__ T warp_sum(T value) {
  for (int down = 16; down > 0; down /= 2) value += __shfl_down_sync(~0U, value, down, 32);
  return value;
}

// For a block of whole warps, with a barrier between calls. Only thread 0 gets the total.
template <class T>
__device__ T block_sum(T value) {
  __shared__ T leaders[32];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) leaders[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x < 32) value = warp_sum(threadIdx.x < blockDim.x / 32 ? leaders[threadIdx.x] : 0);
  return value;
}

template <class T>
__device__ void publish(double* parts, T value) {
  value = block_sum(value);
  if (threadIdx.x == 0) parts[blockIdx.x] = value;
}

// Nearly optimal: three 16-byte loads in flight for each thread, and one atomic for each block.
KERNEL(triple_quad_tiles) {
  const auto* const quads = reinterpret_cast<const float4*>(in);
  float sum = thread_rank() < n % 4 ? in[n - 1 - thread_rank()] : 0;
  for (int k = 0; k < 3; ++k) {
    const int i = (blockIdx.x * 3 + k) * 512 + threadIdx.x;
    if (i < n / 4) sum += across(quads[i]);
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(parts + blockIdx.x % 16, double{sum});
}

// A tree by remainders with one value a thread: the working lanes thin out, and every warp stays.
KERNEL(first_lecture_tree) {
  __shared__ float cell[1024];
  cell[threadIdx.x] = fetch(in, thread_rank(), n);
  __syncthreads();
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    if (threadIdx.x % (2 * gap) == 0) cell[threadIdx.x] += cell[threadIdx.x + gap];
    __syncthreads();
  }
  if (threadIdx.x == 0) parts[blockIdx.x] = cell[0];
}

// The block stages a tile together, and then waits while its first thread adds it up.
KERNEL(foreman_adds_tile) {
  __shared__ float tile[640];
  tile[threadIdx.x] = fetch(in, thread_rank(), n);
  __syncthreads();
  if (threadIdx.x != 0) return;
  double sum = 0;
  for (unsigned k = 0; k < blockDim.x; ++k) sum += tile[k];
  parts[blockIdx.x] = sum;
}

// A row-sum kernel reused: a warp for each row of 9001 values, so small inputs get few warps.
KERNEL(warp_per_odd_row) {
  const int row = thread_rank() / 32, end = min(n, (row + 1) * 9001);
  float sum = 0;
  for (int i = row * 9001 + threadIdx.x % 32; i < end; i += 32) sum += in[i];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) parts[row] = sum;
}

// Each thread owns a 4 KiB page, so the lanes of a load are all a power of two apart.
KERNEL(page_per_thread) {
  const int first = thread_rank() * 1024, end = min(n, first + 1024);
  double sum = 0;
  for (int i = first; i < end; ++i) sum += in[i];
  publish(parts, sum);
}

// "Six cores, six blocks": coalesced, but with far too few loads in flight.
KERNEL(laptop_core_count) {
  double even = 0, odd = 0;
  for (int i = thread_rank(); i < n; i += 2 * thread_count()) {
    even += in[i];
    odd += fetch(in, i + thread_count(), n);
  }
  publish(parts, even + odd);
}

// The running sum lives in global memory, a cache line for each thread against false sharing.
KERNEL(padded_memory_accumulator) {
  volatile double* const mine = parts + thread_rank() * 8;
  for (int i = thread_rank(); i < n; i += thread_count()) *mine = *mine + in[i];
}

// The programming guide's double atomic, a compare-and-swap retried by every block's leader.
KERNEL(homemade_atomic_add) {
  float sum = 0;
  for (int i = thread_rank(); i < n; i += thread_count()) sum += in[i];
  sum = block_sum(sum);
  if (threadIdx.x != 0) return;
  auto* const word = reinterpret_cast<unsigned long long*>(parts);
  unsigned long long seen = 0, assumed = 0;
  do {
    assumed = seen;
    const double next = __longlong_as_double(assumed) + sum;
    seen = atomicCAS(word, assumed, __double_as_longlong(next));
  } while (seen != assumed);
}

// A global atomic for each value, on a slot chosen by the thread's place in its block.
KERNEL(slot_per_thread_index) {
  if (thread_rank() < n) atomicAdd(parts + threadIdx.x, double{in[thread_rank()]});
}

// A superaccumulator of sorts: shared atomics on a bin for each exponent, of which few are used.
KERNEL(exponent_buckets) {
  __shared__ double bucket[256];
  bucket[threadIdx.x] = 0;
  __syncthreads();
  for (int i = thread_rank(); i < n; i += thread_count())
    atomicAdd(bucket + (__float_as_uint(in[i]) >> 23 & 255), double{in[i]});
  __syncthreads();
  publish(parts, bucket[threadIdx.x]);
}

// Visits the values in a shuffled order "to decorrelate rounding": a 64-bit remainder and a miss.
KERNEL(shuffled_visit) {
  float sum = 0;
  for (int i = thread_rank(); i < n; i += thread_count()) sum += in[i * 1000000007ULL % n];
  publish(parts, sum);
}

// Ported from AVX: a block is one register of 8 lanes, with a horizontal add at its end.
KERNEL(avx_width_blocks) {
  float sum = 0;
  for (int k = 0; k < 20; ++k) sum += fetch(in, (blockIdx.x * 20 + k) * 8 + threadIdx.x, n);
  for (int down = 4; down > 0; down /= 2) sum += __shfl_down_sync(0xFFU, sum, down, 8);
  if (threadIdx.x == 0) parts[blockIdx.x] = sum;
}

// "Shared memory is fast": 44 KiB of it for two warps, so that few fit on an SM.
KERNEL(greedy_staging) {
  __shared__ float stage[11264];
  for (int k = threadIdx.x; k < 11264; k += 64) stage[k] = fetch(in, blockIdx.x * 11264 + k, n);
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 176; ++k) sum += stage[threadIdx.x * 176 + k];
  publish(parts, sum);
}

// Each lane asks every other lane for its value: 32 shuffles for each load.
KERNEL(roll_call_shuffles) {
  double sum = 0;
  for (int first = blockIdx.x * blockDim.x; first < n; first += thread_count()) {
    const float mine = fetch(in, first + threadIdx.x, n);
    float heard = 0;
    for (int lane = 0; lane < 32; ++lane) heard += __shfl_sync(~0U, mine, lane, 32);
    sum += heard;
  }
  if (threadIdx.x % 32 == 0) parts[thread_rank() / 32] = sum;
}

// Decent: one launch, in which the block that draws the last ticket adds the others' sums.
__global__ void last_ticket_finishes(const float* in, double* parts, unsigned* tickets, float* out,
                                     int n) {
  __shared__ bool last;
  float sum = 0;
  for (int i = thread_rank(); i < n; i += thread_count()) sum += in[i];
  publish(parts, sum);
  if (threadIdx.x == 0) {
    __threadfence();
    last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!last) return;
  const volatile double* const theirs = parts;
  double total = 0;
  for (unsigned b = threadIdx.x; b < gridDim.x; b += blockDim.x) total += theirs[b];
  total = block_sum(total);
  if (threadIdx.x == 0) *out = total;
}

struct View {
  int rank;
  long long side[4], step[4];
};

// A tensor library's general path: 64-bit divisions find an offset that equals the index.
__global__ void strided_view_general(const float* in, double* parts, int n, View view) {
  float sum = 0;
  for (int i = thread_rank(); i < n; i += thread_count()) {
    long long rest = i, offset = 0;
    for (int axis = 0; axis < view.rank; ++axis) {
      offset += rest % view.side[axis] * view.step[axis];
      rest /= view.side[axis];
    }
    sum += in[offset];
  }
  publish(parts, sum);
}

// A launch for each level of a tree in a global copy, its operands further apart each time.
__global__ void widening_gaps(float* work, int n, int gap) {
  const long long i = 2LL * gap * thread_rank();
  if (i + gap < n) work[i] += work[i + gap];
}

// Written for a stream of audio buffers: a launch of a few blocks for each 16,384 samples.
KERNEL(buffer_at_a_time) {
  float sum = 0;
  for (int i = thread_rank(); i < n; i += thread_count()) sum += in[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) parts[blockIdx.x] += sum;
}

// astype(double).sum(): the widened copy is written out and read back.
KERNEL(widen_then_sum) {
  if (thread_rank() < n) parts[thread_rank()] = in[thread_rank()];
}

// Blelloch's up-sweep, launched again on its own results: bank conflicts double at each level.
__global__ void upsweep_passes(const float* in, float* out, int n) {
  __shared__ float node[256];
  const int t = threadIdx.x;
  node[2 * t] = fetch(in, 2 * thread_rank(), n);
  node[2 * t + 1] = fetch(in, 2 * thread_rank() + 1, n);
  for (int active = 128, span = 1; active > 0; active /= 2, span *= 2) {
    __syncthreads();
    if (t < active) node[span * (2 * t + 2) - 1] += node[span * (2 * t + 1) - 1];
  }
  if (t == 0) out[blockIdx.x] = node[255];
}

// Adds up partial sums, to one for each block.
template <class Out>
__global__ void gather(const double* parts, Out* out, int n) {
  double sum = 0;
  for (int i = thread_rank(); i < n; i += thread_count()) sum += parts[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

double* cleared(Gpu& gpu, size_t slots) {
  double* const parts = gpu.scratch<double>(slots);
  kstudy::check(hipMemsetAsync(parts, 0, slots * sizeof(double)));
  return parts;
}

void finish(const Problem& p, Gpu& gpu, const double* parts, size_t slots) {
  if (slots > 20000) {
    double* const fewer = gpu.scratch<double>(400);
    gather<double><<<400, 256>>>(parts, fewer, slots);
    parts = fewer;
    slots = 400;
  }
  gather<float><<<1, 256>>>(parts, p.out, slots);
}

void by_ticket(const Problem& p, Gpu& gpu) {
  double* const parts = gpu.scratch<double>(660);
  unsigned* const tickets = gpu.scratch<unsigned>(1);  // the last ticket wraps it back to zero
  last_ticket_finishes<<<660, 384>>>(p.in, parts, tickets, p.out, p.count);
}

void by_view(const Problem& p, Gpu& gpu) {
  double* const parts = gpu.scratch<double>(1536);
  const View view{4, {224, 224, 3, 1000}, {1, 224, 50176, 150528}};
  strided_view_general<<<1536, 128>>>(p.in, parts, p.count, view);
  finish(p, gpu, parts, 1536);
}

void by_level(const Problem& p, Gpu& gpu) {
  float* const work = gpu.scratch<float>(p.count);
  kstudy::check(hipMemcpyAsync(work, p.in, p.count * sizeof(float), hipMemcpyDeviceToDevice));
  for (size_t gap = 1; gap < p.count; gap *= 2)
    widening_gaps<<<ceil_div(p.count, 2 * gap * 192), 192>>>(work, p.count, gap);
  kstudy::check(hipMemcpyAsync(p.out, work, sizeof(float), hipMemcpyDeviceToDevice));
}

void by_buffer(const Problem& p, Gpu& gpu) {
  constexpr size_t samples = 16384;
  double* const parts = cleared(gpu, 4);
  for (size_t first = 0; first < p.count; first += samples) {
    const size_t left = p.count - first;
    buffer_at_a_time<<<4, 512>>>(p.in + first, parts, left < samples ? left : samples);
  }
  finish(p, gpu, parts, 4);
}

void by_upsweep(const Problem& p, Gpu& gpu) {
  const float* from = p.in;
  size_t n = p.count;
  do {
    const size_t blocks = ceil_div(n, 256);
    float* const to = blocks == 1 ? p.out : gpu.scratch<float>(blocks);
    upsweep_passes<<<blocks, 128>>>(from, to, n);
    from = to;
    n = blocks;
  } while (n > 1);
}

}  // namespace

// The body of a launch function. The kernel stores its sums, or adds to sums that start at zero.
#define LAUNCH(kernel, grid, threads, slots, allocation) \
  const size_t blocks = (grid), count = (slots);         \
  double* const parts = (allocation);                    \
  (kernel)<<<blocks, (threads)>>>(p.in, parts, p.count); \
  finish(p, gpu, parts, count)
#define STORES(kernel, grid, threads, slots) \
  LAUNCH(kernel, grid, threads, slots, gpu.scratch<double>(count))
#define ADDS(kernel, grid, threads, slots) LAUNCH(kernel, grid, threads, slots, cleared(gpu, count))
#define CALLS(kernel, function) function(p, gpu)

#define SUM(name, how, ...)                                                         \
  static void launch_##name(const Problem& p, Gpu& gpu) { how(name, __VA_ARGS__); } \
  KSTUDY_VARIANT(reduction, unseen_##name, launch_##name, #__VA_ARGS__, kstudy::nondeterministic)

SUM(triple_quad_tiles, ADDS, ceil_div(p.count, 12 * 512), 512, 16);
SUM(first_lecture_tree, STORES, ceil_div(p.count, 1024), 1024, blocks);
SUM(foreman_adds_tile, STORES, ceil_div(p.count, 640), 640, blocks);
SUM(warp_per_odd_row, STORES, ceil_div(p.count, 4 * 9001), 128, 4 * blocks);
SUM(page_per_thread, STORES, ceil_div(p.count, 1024 * 96), 96, blocks);
SUM(laptop_core_count, STORES, 6, 192, blocks);
SUM(padded_memory_accumulator, ADDS, 90, 128, blocks * 128 * 8);
SUM(homemade_atomic_add, ADDS, 720, 256, 1);
SUM(slot_per_thread_index, ADDS, ceil_div(p.count, 160), 160, 160);
SUM(exponent_buckets, STORES, 480, 256, blocks);
SUM(shuffled_visit, STORES, 2500, 224, blocks);
SUM(avx_width_blocks, STORES, ceil_div(p.count, 160), 8, blocks);
SUM(greedy_staging, STORES, ceil_div(p.count, 11264), 64, blocks);
SUM(roll_call_shuffles, STORES, 900, 160, 5 * blocks);
SUM(last_ticket_finishes, CALLS, by_ticket);
SUM(strided_view_general, CALLS, by_view);
SUM(widening_gaps, CALLS, by_level);
SUM(buffer_at_a_time, CALLS, by_buffer);
SUM(widen_then_sum, STORES, ceil_div(p.count, 448), 448, p.count);
SUM(upsweep_passes, CALLS, by_upsweep);
