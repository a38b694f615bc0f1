// Order and lockstep between the threads of a kernel. "blamed" marks the lines to be reported.
#include <cassert>
#include <initializer_list>

#include "probe.hpp"

namespace {

__device__ void require(bool holds) { assert(holds); }

// The first thread waits for the last, which the emulator runs later.
__global__ void wait_for_flag() {
  __shared__ int data;
  __shared__ volatile int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1) {
    for (volatile int delay = 0; delay < 20000;) delay = delay + 1;
    data = 5;
    __threadfence_block();
    flag = 1;
  } else if (threadIdx.x == 0) {
    while (flag == 0) {  // blamed
    }
    require(data == 5);
  }
}

__global__ void count_under_lock(int* lock, int* count) {
  for (bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *count += 1;
    __threadfence();
    atomicExch(lock, 0);
    done = true;
  }
}

// Pairs of blocks finish at one counter, and the later of each pair at another.
template <bool device_wide>
__global__ void two_levels(unsigned* counters, int* parts) {
  parts[blockIdx.x] = 1;  // blamed
  for (unsigned* counter : {counters + blockIdx.x / 2, counters + 2}) {
    device_wide ? __threadfence() : __threadfence_block();
    if (atomicInc(counter, 1) == 0) return;
  }
  __threadfence();
  require(parts[0] + parts[1] + parts[2] + parts[3] == 4);  // blamed
}

__global__ void write_after_fence(unsigned* counter, int* parts) {
  __threadfence();
  parts[blockIdx.x] = 1;                                                // blamed
  if (atomicInc(counter, 1) == 1) require(parts[1 - blockIdx.x] == 1);  // blamed
}

__global__ void wait_for_every_block(unsigned* arrived) {
  atomicAdd(arrived, 1U);
  while (atomicAdd(arrived, 0U) < gridDim.x) __threadfence();  // blamed
}

__global__ void read_across(unsigned distance, unsigned long long mask) {
  __shared__ unsigned cells[32];
  cells[threadIdx.x] = threadIdx.x;  // blamed
  __syncwarp(threadIdx.x < 16 ? mask : mask << 16);
  require(cells[threadIdx.x ^ distance] == (threadIdx.x ^ distance));  // blamed
}

__global__ void shuffle_as_barrier() {
  __shared__ int cells[32];
  cells[threadIdx.x] = 1;  // blamed
  const int one = __shfl(1, 0);
  require(cells[threadIdx.x ^ 1] == one);  // blamed
}

__global__ void overwrite_after_shuffle() {
  __shared__ int cells[32];
  cells[threadIdx.x] = 1;
  __syncthreads();
  cells[threadIdx.x ^ 1] = __shfl_xor(cells[threadIdx.x], 1);
}

// A GPU runs the turns in lockstep: a lane that skips the second vote waits for the others.
__global__ void votes_in_a_loop() {
  for (unsigned turn = 0; turn < 4; ++turn) {
    require(__activemask() == 0xffffffff);
    if (threadIdx.x % 4 == turn) require(__activemask() == 0x11111111U << turn);
  }
}

// Lane 0's sum never includes a value from past the block's 8 lanes; the others' do.
__global__ void sum_eight_lanes(int* out, unsigned writer) {
  int sum = 1;
  for (int half = 4; half > 0; half /= 2) sum += __shfl_down(sum, half);  // blamed
  if (threadIdx.x == writer) *out = sum;                                  // blamed
}

__global__ void source_outside_the_mask(int* out) {
  out[threadIdx.x] = __shfl_sync(0xffff, 1, 16);  // blamed
}

__global__ void shuffle_with_width(int width) {
  (void)__shfl(1, 0, width);  // blamed
}

__global__ void a_barrier_in_each_branch() {
  if (threadIdx.x < 32) {  // NOLINT(bugprone-branch-clone)
    __syncthreads();       // blamed
  } else {
    __syncthreads();  // blamed
  }
}

struct Padded {
  double value;
  char index;
};

__global__ void copy_padded(Padded* out) {
  __shared__ Padded cell;
  cell.value = 1;
  cell.index = 2;
  *out = cell;
}

__global__ void left_by_the_last_block(int* out) {
  __shared__ int cell;
  if (blockIdx.x == 0) cell = 1;
  out[blockIdx.x] = cell;  // blamed
}

__global__ void word_over_bytes(unsigned* word) {
  if (threadIdx.x == 0) *word = 0;                             // blamed
  if (threadIdx.x == 1) reinterpret_cast<char*>(word)[3] = 1;  // blamed
}

// The load has seen the page several times before anything writes to it.
__global__ void write_among_reads(int* cells, unsigned* turns) {
  const unsigned turn = atomicInc(turns, blockDim.x - 1);
  if (turn == 4) cells[5] = 1;  // blamed
  require(cells[turn] >= 0);    // blamed
}

__global__ void vote_in_a_branch(bool others_return) {
  if (threadIdx.x < 20) __ballot_sync(0xffffffff, 1);  // blamed
  if (!others_return) __syncthreads();
}

__global__ void double_the_stride(int* sums, int first) {
  for (int stride = first; stride < 64; stride *= 2) {  // blamed
    sums[threadIdx.x] += 1;
    __syncthreads();
  }
}

__global__ void count_in_16_bits(int* sum, int end) {
  for (int round = 0; round < 3; ++round) {
    // NOLINTNEXTLINE(bugprone-too-small-loop-variable): that is the fault
    for (unsigned short i = 0; i < end; ++i) *sum += 1;  // blamed
  }
}

__global__ void probe_for_a_key(const int* keys, int key) {
  for (int slot = 0; keys[slot] != key;) slot = (slot + 1) % 100;  // blamed
}

}  // namespace

PROBE(spin_on_a_lane) { wait_for_flag<<<1, 2>>>(); }
PROBE(spin_on_a_wave) { wait_for_flag<<<1, 128>>>(); }
PROBE(fences_in_two_levels) {
  two_levels<true><<<4, 1>>>(gpu.scratch<unsigned>(3), gpu.scratch<int>(4));
}
PROBE(fence_for_the_block_only) {
  two_levels<false><<<4, 1>>>(gpu.scratch<unsigned>(3), gpu.scratch<int>(4));
}
PROBE(fence_too_soon) {
  write_after_fence<<<2, 1>>>(gpu.scratch<unsigned>(1), gpu.scratch<int>(2));
}
PROBE(spin_on_a_block) { wait_for_every_block<<<100, 1>>>(gpu.scratch<unsigned>(1)); }
PROBE(spin_on_a_block_that_cannot_start) {
  wait_for_every_block<<<200, 1>>>(gpu.scratch<unsigned>(1));
}
PROBE(inside_the_syncwarp_mask) { read_across<<<1, 32>>>(8, 0xffff); }
PROBE(across_syncwarp_masks) { read_across<<<1, 32>>>(16, 0xffff); }
PROBE(shuffle_orders_no_write) { shuffle_as_barrier<<<1, 32>>>(); }
PROBE(shuffle_orders_reads) { overwrite_after_shuffle<<<1, 32>>>(); }
PROBE(lockstep_in_a_loop) { votes_in_a_loop<<<1, 32>>>(); }
PROBE(absent_value_stored) { sum_eight_lanes<<<1, 8>>>(gpu.scratch<int>(1), 1); }
PROBE(lane_not_in_the_mask) { source_outside_the_mask<<<1, 32>>>(gpu.scratch<int>(32)); }
PROBE(width_not_a_power_of_two) { shuffle_with_width<<<1, 32>>>(24); }
PROBE(two_barriers) { a_barrier_in_each_branch<<<1, 64>>>(); }
PROBE(padding_unwritten) { copy_padded<<<1, 1>>>(gpu.scratch<Padded>(1)); }
PROBE(shared_from_another_block) { left_by_the_last_block<<<2, 1>>>(gpu.scratch<int>(2)); }
PROBE(overlapping_sizes) { word_over_bytes<<<1, 2>>>(gpu.scratch<unsigned>(1)); }

PROBE(first_write_to_a_page) {
  write_among_reads<<<1, 6>>>(gpu.scratch<int>(6), gpu.scratch<unsigned>(1));
}

PROBE(absent_value_dropped) {
  int* sum = gpu.scratch<int>(1);
  sum_eight_lanes<<<1, 8>>>(sum, 0);
  EXPECT(read_back(sum) == 8);
}

PROBE(spin_lock) {
  int* cells = gpu.scratch<int>(2);
  kstudy::check(hipMemset(cells, 0, 2 * sizeof(int)));
  count_under_lock<<<3, 40>>>(cells, cells + 1);
  EXPECT(read_back(cells + 1) == 120);
}

PROBE(mask_names_lanes_that_return) { vote_in_a_branch<<<1, 32>>>(true); }
PROBE(mask_names_lanes_at_a_barrier) { vote_in_a_branch<<<1, 32>>>(false); }

PROBE(stride_that_stays_zero) { double_the_stride<<<1, 64>>>(gpu.scratch<int>(64), 0); }
PROBE(counter_that_wraps) { count_in_16_bits<<<1, 1>>>(gpu.scratch<int>(1), 70000); }
PROBE(long_loop_run_again) { count_in_16_bits<<<1, 1>>>(gpu.scratch<int>(1), 300); }
PROBE(search_of_a_full_table) { probe_for_a_key<<<1, 2>>>(gpu.scratch<int>(100), 1); }
