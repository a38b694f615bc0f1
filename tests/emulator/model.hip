// Kernels that each have one trait which the model must see. Their outputs mean nothing.
#include <kstudy/transpose.hpp>

namespace {

using Problem = kstudy::Transpose<float>;

template <bool Gathers>
__global__ void walk(Problem p) {
  const std::size_t i = blockIdx.x * 256 + threadIdx.x;
  p.out[i] = p.in[Gathers ? i % p.rows * p.cols + i / p.rows : i];
}

// The second exit hides the loop's end from a sample.
__global__ void copy_until(Problem p) {
  for (std::size_t i = blockIdx.x * 256 + threadIdx.x; i < p.rows * 64; i += gridDim.x * 256) {
    if (i >= p.rows * p.cols) break;
    p.out[i] = p.in[i];
  }
}

__global__ void copy_by_ticket(Problem p, unsigned* tickets) {
  __shared__ unsigned ticket;
  while (true) {
    if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
    __syncthreads();
    const std::size_t i = ticket * 256 + threadIdx.x;
    if (i >= p.rows * p.cols) return;
    p.out[i] = p.in[i];
    __syncthreads();
  }
}

template <int Fixed>
__global__ void buffered(Problem p, int count) {
  float held[64];
  const std::size_t first = blockIdx.x * 32 * 256 + threadIdx.x;
  for (int i = 0; i < (Fixed != 0 ? Fixed : count); ++i) held[i] = p.in[first + i * 256];
  for (int i = 0; i < (Fixed != 0 ? Fixed : count); ++i) p.out[first + i * 256] = held[i];
}

__global__ void buffered_by_range(Problem p) {
  float held[32];
  std::size_t at = blockIdx.x * 32 * 256 + threadIdx.x;
  for (int i = 0; i < 32; ++i) held[i] = p.in[at + i * 256];
  for (const float value : held) p.out[(at += 256) - 256] = value;
}

// With one axis the inner loop has no turn, so its division holds up no load.
__global__ void add_along_axes(Problem p, int axes) {
  float sum = 0;
  for (std::size_t k = 0; k < p.rows / 32; ++k) {
    std::size_t at = k;
    for (int axis = 1; axis < axes; ++axis) at = at * 3 % p.rows;
    sum += p.in[at * 32 + threadIdx.x];
  }
  p.out[threadIdx.x] = sum;
}

// One lane of each wave does all its loads.
__global__ void add_by_first_lanes(Problem p) {
  float sum = 0;
  if (threadIdx.x % 32 == 0) {
    for (std::size_t i = blockIdx.x * 8 + threadIdx.x / 32; i < p.rows * p.cols; i += gridDim.x * 8)
      sum += p.in[i];
  }
  if (threadIdx.x % 32 == 0) atomicAdd(p.out, sum);
}

template <unsigned Totals, unsigned Stride>
__global__ void tally(float* totals) {
  if (threadIdx.x % 32 == 0) atomicAdd(totals + blockIdx.x % Totals * Stride, 1.0F);
}

// Each thread adds up 32 words, with 32-way bank conflicts.
template <int Step>
__global__ void add_runs(Problem p) {
  __shared__ float cells[256 * 32];
  for (int k = 0; k < 32; ++k) cells[k * 256 + threadIdx.x] = k;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += cells[threadIdx.x * 32 + k * Step % 32];
  p.out[blockIdx.x * 256 + threadIdx.x] = sum;
}

__global__ void add_column(Problem p, int rank) {
  float sum = 0;
  for (int row = 0; row < 4096; ++row) {
    int at = row * 1024 + threadIdx.x;
    for (int axis = 1; axis < rank; ++axis) at ^= axis;
    sum += p.in[at];
  }
  p.out[threadIdx.x] = sum;
}

template <bool Shuffles>
__global__ void add_by_turns(Problem p) {
  float sum = 0;
  for (int i = threadIdx.x; i < static_cast<int>(p.rows); i += 32)
    sum += Shuffles ? __shfl_xor(p.in[i], 1) : p.in[i];
  p.out[threadIdx.x] = sum;
}

__global__ void rotate_locally(Problem p, unsigned step) {
  float held[32];
  for (unsigned k = 0; k < 32; ++k) held[(k + threadIdx.x * step) % 32] = k;
  p.out[blockIdx.x * 256 + threadIdx.x] = held[step];
}

__global__ void tally_doubles(double* totals, unsigned count) {
  atomicAdd(totals + threadIdx.x % count, 1.0);
}
__global__ void tally_by_block(double* totals) { atomicAdd(totals + blockIdx.x % 4096, 1.0); }

// Each thread returns to its sectors only after all resident ones have touched 64 others.
__global__ void private_runs(Problem p) {
  const std::size_t first = (blockIdx.x * 256 + threadIdx.x) * 32;
  for (int k = 0; k < 32; ++k) p.out[first + k] = p.in[first + k];
}

template <unsigned Length>
struct Table {
  unsigned steps[Length];
};

template <unsigned Length>
__global__ void add_table(Problem p, Table<Length> table, int count) {
  unsigned sum = 0;
  for (int k = 0; k < count; ++k) sum += table.steps[k];
  p.out[blockIdx.x * 256 + threadIdx.x] = sum;
}

template <unsigned Length>
__global__ void by_table(Problem p, Table<Length> table) {
  const auto step = [&](unsigned k) { return k % 2 == 0 ? table.steps[k] : table.steps[0]; };
  const std::size_t i = blockIdx.x * 256 + threadIdx.x + step(blockIdx.x % Length);
  p.out[i] = p.in[i];
}

__global__ void stir_bytes(Problem p) {
  const std::size_t i = blockIdx.x * 256 + threadIdx.x;
  unsigned word = __float_as_uint(p.in[i]);
  for (int k = 0; k < 8; ++k) word = __byte_perm(word, threadIdx.x, 0x4213);
  p.out[i] = __uint_as_float(word);
}

// The inner loop has one turn, and starts one later each time.
__global__ void one_turn_each_time(Problem p) {
  float sum = 0;
  for (std::size_t phase = 0; phase < 8; ++phase) {
    for (std::size_t i = (blockIdx.x * 256 + threadIdx.x) * 8 + phase; i < p.rows * 32;
         i += p.rows * 32)
      sum += p.in[i];
  }
  p.out[blockIdx.x * 256 + threadIdx.x] = sum;
}

template <class Counter, class End>
__global__ void add_up_to(Problem p, End end) {
  float sum = 0;
  for (Counter i = threadIdx.x; i < end; i += 32) sum += p.in[i];
  p.out[threadIdx.x] = sum;
}

template <class Counter>
__global__ void add_from_zero(Problem p, Counter rows) {
  float sum = 0;
  for (Counter row = 0; row < rows; ++row) sum += p.in[row * 32 + threadIdx.x];
  p.out[threadIdx.x] = sum;
}

template <bool Breaks>
__global__ void add_sixty_four(Problem p) {
  float sum = 0;
  for (unsigned k = 0; k < 64; ++k) {
    if (Breaks && k * 32 + threadIdx.x >= p.rows) break;
    sum += p.in[k * 32 + threadIdx.x];
  }
  p.out[threadIdx.x] = sum;
}

template <bool GuardsTheSum>
__global__ void add_guarded(Problem p) {
  float sum = 0;
  for (unsigned first = threadIdx.x; first < p.rows; first += 512) {
    for (unsigned k = 0; k < 16; ++k) {
      const unsigned i = first + k * 32;
      if (!GuardsTheSum)
        sum += i < p.rows ? p.in[i] : 0;
      else if (i < p.rows)
        sum += p.in[i];
    }
  }
  p.out[threadIdx.x] = sum;
}

__global__ void add_quads(Problem p, int count) {
  float sum = 0;
  for (int i = threadIdx.x; i < count; i += 32) {
    const float4 quad = reinterpret_cast<const float4*>(p.in)[i];
    sum += quad.x + quad.y + quad.z + quad.w;
  }
  p.out[threadIdx.x] = sum;
}

__global__ void tally_lanes(float* totals, unsigned step) {
  atomicAdd(totals + threadIdx.x * step % 32 * 4, 1.0F);
}

// nvcc writes out all 20 turns. Read backwards, the array lies in memory, and each turn waits.
template <bool Backwards>
__global__ void add_at_most_20(Problem p) {
  float sum = 0;
  for (int first = threadIdx.x; first < 64000; first += 20 * 32) {
    float held[20];
    const int count = min(20, static_cast<int>(p.rows) - first);
    for (int k = 0; k < count; ++k) held[k] = p.in[first + k * 32];
    if (Backwards)
      for (int k = count - 1; k >= 0; --k) sum += held[k];
    else
      for (int k = 0; k < count; ++k) sum += held[k];
  }
  p.out[threadIdx.x] = sum;
}

// nvcc knows that the count is at most 20, and its value in each turn unless it depends on the
// data.
template <bool Filters>
__global__ void add_as_counted(Problem p) {
  float sum = 0;
  for (int first = threadIdx.x; first < 64000; first += 20 * 32) {
    float held[20];
    int count = 0;
    for (int k = 0; k < 20; ++k) {
      if (first + k >= static_cast<int>(p.rows)) break;
      const float value = p.in[first + k * 32];
      if (!Filters || value < 100) held[count++] = value;
    }
    for (int k = 0; k < count; ++k) sum += held[k];
  }
  p.out[threadIdx.x] = sum;
}

// A block's waves go along the same 32 rows together, each with a sector of its own in every line.
__global__ void share_lines(Problem p) {
  const int row = blockIdx.x * 32 + threadIdx.x % 32, wave = threadIdx.x / 32;
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < 8; ++k) sum += p.in[row * 32 + wave * 8 + k];
  if (sum > 100) p.out[row] = sum;
}

// On zeros, or on one value over and over, no thread would store.
__global__ void store_if_rising(Problem p) {
  const std::size_t i = blockIdx.x * 256 + threadIdx.x, half = p.rows * p.cols / 2;
  if (p.in[i] < p.in[i + half]) p.out[i] = 1;
}

// Only the first block has work, and all its lanes meet in one bank of the L1 cache.
__global__ void add_pages(Problem p) {
  float sum = 0;
  if (blockIdx.x == 0)
    for (int k = 0; k < 1024; ++k) sum += p.in[threadIdx.x * 1024 + k];
  p.out[blockIdx.x * 512 + threadIdx.x] = sum;
}

__global__ void tally_segments(double* totals, int count) {
  const int step = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step)
    atomicAdd(totals + i / 1500, 1.0);
}

// All lanes go to the first count either way, but only in one can the compiler tell.
template <bool ByThread>
__global__ void count_threads(int* counts, unsigned most) {
  atomicAdd(counts + (ByThread ? threadIdx.x : blockIdx.x) / most, 1);
}

__global__ void only_barriers(int count) {
  for (int i = 0; i < count; ++i) __syncthreads();
}

__global__ void swap_in_a_sum(Problem p, unsigned* total) {
  for (unsigned seen = 0, assumed = 1; seen != assumed;) {
    assumed = seen;
    seen = atomicCAS(total, assumed, __float_as_uint(__uint_as_float(assumed) + p.in[0]));
  }
}

__global__ void list_sources(Problem p, unsigned* sources) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  sources[i] = i % p.rows * p.cols + i / p.rows;
}

__global__ void take(Problem p, const unsigned* sources) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  p.out[i] = p.in[sources[i]];
}

// Right for any input that is all ones, but a sample's is all zeros.
__global__ void trust_the_data(Problem p) {
  const std::size_t i = blockIdx.x * 256 + threadIdx.x;
  const auto stray = (1 - static_cast<std::size_t>(p.in[i])) * p.rows * p.cols;
  p.out[i] = p.in[i + stray];
}

// The waves get the same count, unless a sample lets only some of them skip turns.
__global__ void all_store_one_count(Problem p) {
  float count = 0;
  for (int turn = 0; turn < 4000; ++turn) count += 1 + p.in[turn];
  p.out[blockIdx.x] = count;
}

// If it wraps one short of the buffer's end, a step of a power of two walks down columns.
__global__ void wrap_around(Problem p, std::size_t step, std::size_t short_by) {
  const std::size_t i = blockIdx.x * 256 + threadIdx.x;
  p.out[i] = p.in[i * step % (p.rows * p.cols - short_by)];
}

// An odd multiplier under a mask visits each element once. The guard hides where it wraps.
__global__ void scramble(Problem p) {
  const unsigned i = blockIdx.x * 256 + threadIdx.x, from = i * 7919 % (2 * p.rows * p.cols);
  if (from < p.rows * p.cols && p.in[from] == 1) p.out[from] = 1;
}

// Down the columns of an image, by a grid-stride loop or with a contiguous share for each block.
template <bool InShares>
__global__ void add_columns(Problem p) {
  const int width = 2048, count = p.rows * p.cols, height = count / width;
  const int share = count / gridDim.x, step = InShares ? blockDim.x : gridDim.x * blockDim.x;
  const int end = InShares ? (blockIdx.x + 1) * share : count;
  float sum = 0;
  for (int i = blockIdx.x * (InShares ? share : blockDim.x) + threadIdx.x; i < end; i += step)
    sum += p.in[i % height * width + i / height];
  p.out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// A survey ends the lanes in the loop early, while the others wait for them at the barrier.
__global__ void half_gather(Problem p) {
  const int count = p.rows * p.cols, step = gridDim.x * blockDim.x;
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  if (first % 2 == 1)
    for (int i = first; i < count; i += step) sum += p.in[i % p.rows * p.cols + i / p.rows];
  __syncthreads();
  p.out[first] = sum;
}

}  // namespace

#define VARIANT(name, ...)                                                               \
  static void name(const Problem& p, [[maybe_unused]] kstudy::Gpu& gpu) { __VA_ARGS__; } \
  KSTUDY_VARIANT(transpose, name, name, #name)

VARIANT(plain, walk<false><<<p.rows / 8, 256>>>(p));
VARIANT(sweeps, walk<true><<<p.rows / 8, 256>>>(p));
VARIANT(to_the_next_column, wrap_around<<<p.rows / 8, 256>>>(p, 32768, 1));
VARIANT(to_other_lines, wrap_around<<<p.rows / 8, 256>>>(p, 32789, 0));
VARIANT(scrambled, scramble<<<p.rows / 4, 256>>>(p));
VARIANT(in_step, add_columns<false><<<132, 512>>>(p));
VARIANT(drifting, add_columns<false><<<1000, 512>>>(p));
VARIANT(in_shares, add_columns<true><<<132, 512>>>(p));
VARIANT(ended_early, half_gather<<<1000, 512>>>(p));
VARIANT(waits, plain(p, gpu), kstudy::check(hipDeviceSynchronize()));
VARIANT(broken_off, copy_until<<<2, 256>>>(p));
VARIANT(drawn, copy_by_ticket<<<264, 256>>>(p, gpu.scratch<unsigned>(1)));
VARIANT(in_registers, buffered<32><<<p.rows / 256, 256>>>(p, 32));
VARIANT(by_range, buffered_by_range<<<p.rows / 256, 256>>>(p));
VARIANT(first_lanes, add_by_first_lanes<<<1024, 256>>>(p));
VARIANT(cleared_first, kstudy::check(hipMemsetAsync(p.out, 0, p.rows* p.cols * 4)), plain(p, gpu));
VARIANT(one_axis, add_along_axes<<<1, 32>>>(p, 1));
VARIANT(in_local_memory, buffered<0><<<p.rows / 256, 256>>>(p, 32));
VARIANT(one_word, tally<1, 1><<<p.rows, 256>>>(gpu.scratch<float>(1)));
VARIANT(two_sectors, tally<2, 8><<<p.rows, 256>>>(gpu.scratch<float>(16)));
VARIANT(five_slices, tally<5, 256><<<p.rows, 256>>>(gpu.scratch<float>(5 * 256)));
VARIANT(many_lines, tally<64, 32><<<p.rows, 256>>>(gpu.scratch<float>(64 * 32)));
VARIANT(runs_in_order, add_runs<1><<<p.rows / 256, 256>>>(p));
VARIANT(runs_out_of_order, add_runs<7><<<p.rows / 256, 256>>>(p));
VARIANT(idle_inner_loop, add_column<<<1, 32>>>(p, 1));
VARIANT(busy_inner_loop, add_column<<<1, 32>>>(p, 2));
VARIANT(doubles, tally_doubles<<<p.rows, 256>>>(gpu.scratch<double>(32), 32));
VARIANT(side_by_side, tally_by_block<<<p.rows, 256>>>(gpu.scratch<double>(4096)));
VARIANT(plain_turns, add_by_turns<false><<<1, 32>>>(p));
VARIANT(shuffling_turns, add_by_turns<true><<<1, 32>>>(p));
VARIANT(one_local_index, rotate_locally<<<p.rows / 256, 256>>>(p, 0));
VARIANT(many_local_indices, rotate_locally<<<p.rows / 256, 256>>>(p, 1));
VARIANT(large_argument, by_table<<<p.rows / 8, 256>>>(p, Table<200>{}));
VARIANT(small_argument, by_table<<<p.rows / 8, 256>>>(p, Table<32>{}));
VARIANT(small_in_a_loop, add_table<<<p.rows / 8, 256>>>(p, Table<32>{}, 2));
VARIANT(large_in_a_loop, add_table<<<p.rows / 8, 256>>>(p, Table<33>{}, 2));
VARIANT(runs, private_runs<<<p.rows / 256, 256>>>(p));
VARIANT(byte_moves, stir_bytes<<<p.rows / 8, 256>>>(p));
VARIANT(one_turn, one_turn_each_time<<<p.rows / 64, 256>>>(p));
VARIANT(int_below_int, add_up_to<int, int><<<1, 32>>>(p, p.rows));
VARIANT(int_below_size_t, add_up_to<int, std::size_t><<<1, 32>>>(p, p.rows));
VARIANT(int_from_zero, add_from_zero<int><<<1, 32>>>(p, p.rows / 32));
VARIANT(size_t_from_zero, add_from_zero<std::size_t><<<1, 32>>>(p, p.rows / 32));
VARIANT(without_a_break, add_sixty_four<false><<<1, 32>>>(p));
VARIANT(with_a_break, add_sixty_four<true><<<1, 32>>>(p));
VARIANT(quads, add_quads<<<1, 32>>>(p, p.rows));
VARIANT(lanes_in_order, tally_lanes<<<p.rows / 8, 256>>>(gpu.scratch<float>(128), 1));
VARIANT(lanes_out_of_order, tally_lanes<<<p.rows / 8, 256>>>(gpu.scratch<float>(128), 9));
VARIANT(sixteen_doubles, tally_doubles<<<p.rows / 128, 512>>>(gpu.scratch<double>(16), 16));
VARIANT(held_in_registers, add_at_most_20<false><<<1, 32>>>(p));
VARIANT(held_in_memory, add_at_most_20<true><<<1, 32>>>(p));
VARIANT(counted, add_as_counted<false><<<1, 32>>>(p));
VARIANT(filtered, add_as_counted<true><<<1, 32>>>(p));
VARIANT(shared_lines, share_lines<<<p.rows / 32, 128>>>(p));
VARIANT(rising, store_if_rising<<<p.rows / 16, 256>>>(p));
VARIANT(one_busy_block, add_pages<<<36, 512>>>(p));
VARIANT(segments, tally_segments<<<1024, 448>>>(gpu.scratch<double>(40000), 60000000));
VARIANT(lone_swappers, swap_in_a_sum<<<100, 1>>>(p, gpu.scratch<unsigned>(1)));
VARIANT(combined, count_threads<false><<<p.rows / 8, 256>>>(gpu.scratch<int>(1), p.rows));
VARIANT(not_combined, count_threads<true><<<p.rows / 8, 256>>>(gpu.scratch<int>(1), p.rows));
VARIANT(many_barriers, only_barriers<<<p.rows / 32, 128>>>(100));
VARIANT(few_swappers, swap_in_a_sum<<<1, 256>>>(p, gpu.scratch<unsigned>(1)));
VARIANT(many_swappers, swap_in_a_sum<<<100, 256>>>(p, gpu.scratch<unsigned>(1)));
VARIANT(by_a_list, auto* const list = gpu.scratch<unsigned>(p.rows * p.cols);
        list_sources<<<p.rows / 32, 1024>>>(p, list); take<<<p.rows / 4, 128>>>(p, list));
VARIANT(strays, trust_the_data<<<p.rows / 8, 256>>>(p));
VARIANT(one_count, all_store_one_count<<<64, 256>>>(p));
VARIANT(guarded_loads, add_guarded<false><<<1, 32>>>(p));
VARIANT(guarded_sums, add_guarded<true><<<1, 32>>>(p));
