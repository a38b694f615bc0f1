// Right sums of floats that are slow in different ways, against which the model is held.
#include <kstudy/reduction.hpp>

namespace {

using Problem = kstudy::Reduction<float, kstudy::Sum>;
using kstudy::ceil_div;
using kstudy::Gpu;
using std::size_t;

// How the threads of a grid share the input.
enum class Share { strided, private_runs, block_runs, odd_lanes_wait, in_doubles };
// How a block adds up its threads' sums.
enum class Fold { shuffles, halves, modulo, neighbours, one_thread, shared_atomic };

template <Share How>
__device__ float sum_share(const float* in, size_t count) {
  const size_t thread = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t threads = gridDim.x * blockDim.x;
  std::conditional_t<How == Share::in_doubles, double, float> sum = 0;
  if constexpr (How == Share::private_runs) {
    const size_t run = ceil_div(count, threads);
    const size_t end = (thread + 1) * run < count ? (thread + 1) * run : count;
    for (size_t i = thread * run; i < end; ++i) sum += in[i];
  } else if constexpr (How == Share::block_runs) {
    const size_t run = ceil_div(count, gridDim.x);
    for (size_t i = threadIdx.x; i < run; i += blockDim.x) {
      if (blockIdx.x * run + i < count) sum += in[blockIdx.x * run + i];
    }
  } else if constexpr (How == Share::odd_lanes_wait) {
    for (size_t i = thread; i < count; i += threads) {
      for (unsigned turn = 0; turn < 8; ++turn) {
        if (threadIdx.x % 8 == turn) sum += in[i];
        __syncwarp(__activemask());
      }
    }
  } else {
    for (size_t i = thread; i < count; i += threads) sum += in[i];
  }
  return static_cast<float>(sum);
}

__device__ float sum_wave(float value) {
  for (int half = 16; half > 0; half /= 2) value += kstudy::shuffle_down(value, half, 32);
  return value;
}

// Leaves the result in thread 0.
template <Fold How, unsigned Threads>
__device__ float sum_block(float value) {
  __shared__ float cells[Threads];
  const unsigned thread = threadIdx.x;
  if constexpr (How == Fold::shuffles) {
    value = sum_wave(value);
    if (thread % 32 == 0) cells[thread / 32] = value;
    __syncthreads();
    return thread < 32 ? sum_wave(thread < Threads / 32 ? cells[thread] : 0) : 0;
  }
  cells[thread] = value;
  __syncthreads();
  if constexpr (How == Fold::one_thread) {
    for (unsigned i = 1; thread == 0 && i < Threads; ++i) value += cells[i];
    return value;
  } else if constexpr (How == Fold::shared_atomic) {
    if (thread != 0) atomicAdd(cells, value);
    __syncthreads();
  } else {
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
      const unsigned half = blockDim.x / 2 / step;
      if (How == Fold::halves && thread < half) cells[thread] += cells[thread + half];
      if (How == Fold::modulo && thread % (2 * step) == 0) cells[thread] += cells[thread + step];
      if (How == Fold::neighbours && thread < half) {
        cells[2 * step * thread] += cells[2 * step * thread + step];
      }
      __syncthreads();
    }
  }
  return cells[0];
}

template <Share S, Fold F, unsigned Threads>
__global__ void partial_sums(float* out, const float* in, size_t count) {
  const float sum = sum_block<F, Threads>(sum_share<S>(in, count));
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

// A grid of `Blocks`, then one block.
template <Share S, unsigned Blocks, unsigned Threads>
void fixed_grid(const Problem& p, Gpu& gpu) {
  float* const partials = Blocks == 1 ? p.out : gpu.scratch<float>(Blocks);
  partial_sums<S, Fold::shuffles, Threads>
      <<<Blocks, Threads, 0, gpu.stream>>>(partials, p.in, p.count);
  if (Blocks == 1) return;
  partial_sums<Share::strided, Fold::shuffles, 256>
      <<<1, 256, 0, gpu.stream>>>(p.out, partials, Blocks);
}

// `Items` elements a thread, in as many passes as that takes.
template <Fold F, unsigned Threads, unsigned Items = 1, Share S = Share::strided>
void passes(const Problem& p, Gpu& gpu) {
  const unsigned blocks = kstudy::capped_grid(ceil_div(p.count, Threads * Items), 1U << 30);
  float* const partials = blocks == 1 ? p.out : gpu.scratch<float>(blocks);
  partial_sums<S, F, Threads><<<blocks, Threads, 0, gpu.stream>>>(partials, p.in, p.count);
  if (blocks > 1) passes<F, Threads, Items, S>({partials, p.out, blocks}, gpu);
}

template <unsigned Chunks>
void chunks(const Problem& p, Gpu& gpu) {
  float* const partials = gpu.scratch<float>(Chunks * 64);
  for (unsigned i = 0; i < Chunks; ++i) {
    const size_t begin = p.count * i / Chunks;
    partial_sums<Share::strided, Fold::shuffles, 256><<<64, 256, 0, gpu.stream>>>(
        partials + i * 64, p.in + begin, p.count * (i + 1) / Chunks - begin);
  }
  fixed_grid<Share::strided, 1, 256>({partials, p.out, Chunks * 64}, gpu);
}

// One atomic for every `Group` threads, on `Totals` addresses.
template <unsigned Group, unsigned Totals>
__global__ void atomic_sums(float* totals, const float* in, size_t count) {
  float sum = sum_share<Share::strided>(in, count);
  if (Group == 32) sum = sum_wave(sum);
  if (Group == 256) sum = sum_block<Fold::shuffles, 256>(sum);
  if (threadIdx.x % Group == 0) atomicAdd(totals + threadIdx.x % Totals, sum);
}

template <unsigned Group, unsigned Items, unsigned Totals = 1>
void atomics(const Problem& p, Gpu& gpu) {
  float* const totals = Totals == 1 ? p.out : gpu.scratch<float>(Totals);
  kstudy::check(hipMemsetAsync(totals, 0, Totals * sizeof(float), gpu.stream));
  const unsigned blocks = kstudy::capped_grid(ceil_div(p.count, 256 * Items), 1U << 30);
  atomic_sums<Group, Totals><<<blocks, 256, 0, gpu.stream>>>(totals, p.in, p.count);
  if (Totals > 1) fixed_grid<Share::strided, 1, 256>({totals, p.out, Totals}, gpu);
}

// Each thread adds `Items` neighbours, and the next launch adds those sums.
template <unsigned Items>
__global__ void neighbour_sums(float* out, const float* in, size_t count) {
  const size_t thread = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (size_t i = thread * Items; i < (thread + 1) * Items && i < count; ++i) sum += in[i];
  if (thread == 0 || thread * Items < count) out[thread] = sum;
}

template <unsigned Items>
void levels(const Problem& p, Gpu& gpu) {
  const size_t sums = ceil_div(p.count, Items);
  float* const out = sums <= 1 ? p.out : gpu.scratch<float>(sums);
  const unsigned blocks = kstudy::capped_grid(ceil_div(sums, 256), 1U << 30);
  neighbour_sums<Items><<<blocks, 256, 0, gpu.stream>>>(out, p.in, p.count);
  if (sums > 1) levels<Items>({out, p.out, sums}, gpu);
}

}  // namespace

// Of each two, the constants were fitted to the first, and the second was a check on that.
#define SLOW(name, ...)                     \
  static constexpr auto name = __VA_ARGS__; \
  KSTUDY_VARIANT(reduction, name, name, #__VA_ARGS__, kstudy::nondeterministic)

SLOW(fit_one_wave, fixed_grid<Share::strided, 1, 32>);
SLOW(held_one_block, fixed_grid<Share::strided, 1, 1024>);
SLOW(fit_eight_blocks, fixed_grid<Share::strided, 8, 256>);
SLOW(held_thin_blocks, fixed_grid<Share::strided, 132, 32>);
SLOW(fit_block_a_unit, fixed_grid<Share::strided, 132, 256>);
SLOW(held_full_grid, fixed_grid<Share::strided, 1056, 256>);
SLOW(fit_private_runs, fixed_grid<Share::private_runs, 256, 256>);
SLOW(held_few_private_runs, fixed_grid<Share::private_runs, 4, 128>);
SLOW(fit_block_of_runs, fixed_grid<Share::private_runs, 1, 1024>);
SLOW(held_many_private_runs, fixed_grid<Share::private_runs, 2048, 128>);
SLOW(fit_block_runs, fixed_grid<Share::block_runs, 64, 128>);
SLOW(held_divergent, fixed_grid<Share::odd_lanes_wait, 264, 256>);
SLOW(fit_divergent, passes<Fold::shuffles, 256, 4, Share::odd_lanes_wait>);
SLOW(held_doubles, fixed_grid<Share::in_doubles, 32, 512>);
SLOW(fit_modulo_tree, passes<Fold::modulo, 256>);
SLOW(held_conflicts_tree, passes<Fold::neighbours, 256>);
SLOW(fit_conflicts_tree, passes<Fold::neighbours, 1024>);
SLOW(held_huge_tree, passes<Fold::halves, 1024>);
SLOW(fit_tiny_blocks, passes<Fold::shuffles, 32>);
SLOW(held_tiny_tree, passes<Fold::halves, 8>);
SLOW(fit_serial_tail, passes<Fold::one_thread, 256>);
SLOW(held_serial_tail, passes<Fold::one_thread, 1024, 4>);
SLOW(fit_shared_atomics, passes<Fold::shared_atomic, 256>);
SLOW(held_shared_atomics, passes<Fold::shared_atomic, 64, 8>);
SLOW(fit_atomic_an_element, atomics<1, 1>);
SLOW(held_atomic_a_thread, atomics<1, 16>);
SLOW(fit_atomic_a_wave, atomics<32, 1>);
SLOW(held_atomic_a_block, atomics<256, 1>);
SLOW(fit_32_totals, atomics<1, 1, 32>);
SLOW(held_256_totals, atomics<1, 2, 256>);
SLOW(fit_16_launches, chunks<16>);
SLOW(held_100_launches, chunks<100>);
SLOW(fit_levels_of_4, levels<4>);
SLOW(held_levels_of_64, levels<64>);
