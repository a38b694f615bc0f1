// Data that passes between blocks by fences and flags, and asynchronous copies. "blamed" marks the
// lines to be reported.
#include <cuda_pipeline_primitives.h>

#include "probe.hpp"

namespace {

enum class Reader { fenced, unfenced, past_the_cache };

template <Reader reader>
__global__ void last_block_reads(int* out, int* parts, unsigned* tickets) {
  parts[blockIdx.x] = 1;  // blamed
  __threadfence();
  if (atomicAdd(tickets, 1U) != gridDim.x - 1) return;
  if (reader == Reader::fenced) __threadfence();
  const int* other = parts + 1 - blockIdx.x;
  *out = reader == Reader::past_the_cache ? __ldcg(other) : *other;  // blamed
  *tickets = 0;
}

template <int store_order, int load_order>
__global__ void pass_message(int* data, int* flag) {
  if (blockIdx.x == 1) {
    data[0] = 7;  // blamed
    __atomic_store_n(flag, 1, store_order);
  } else {
    while (__atomic_load_n(flag, load_order) == 0) __nanosleep(10);
    data[1] = data[0];  // blamed
  }
}

__global__ void add_in_block_scope(int* sum) {
  atomicAdd_block(sum, 1);  // blamed
}

// The flag and the value share a word, so there is nothing to fence.
__global__ void look_back_packed(volatile int* states) {
  int before = blockIdx.x == 0 ? 0 : states[blockIdx.x - 1];
  while (blockIdx.x != 0 && before == 0) before = states[blockIdx.x - 1];
  states[blockIdx.x] = before + 1;
}

template <bool fenced>
__global__ void look_back_beside(volatile int* flags, volatile int* sums) {
  int sum = 1;
  if (blockIdx.x != 0) {
    for (int spins = 0; flags[blockIdx.x - 1] == 0;) __nanosleep(++spins);
    sum += sums[blockIdx.x - 1];  // blamed
  }
  sums[blockIdx.x] = sum;  // blamed
  if (fenced) __threadfence();
  flags[blockIdx.x] = 1;
}

__global__ void one_thread_polls_for_all(volatile int* flag) {
  __shared__ int seen;
  if (blockIdx.x == 1) {
    if (threadIdx.x == 0) *flag = 1;
    return;
  }
  for (bool done = false; !done;) {
    if (threadIdx.x == 0) seen = *flag;
    __syncthreads();
    done = seen != 0;
    __syncthreads();
  }
}

__global__ void wait_and_count(volatile int* flag, int* out) {
  int spins = 0;
  while (*flag == 0) ++spins;  // blamed
  *out = spins;
}

__global__ void cleared_beside_atomics(int* sum) {
  if (blockIdx.x == 0) *sum = 0;  // blamed
  atomicAdd(sum, 1);              // blamed
}

__global__ void total_without_a_fence(int* out, int* total, unsigned* tickets) {
  atomicAdd(total, 1);  // blamed
  if (atomicAdd(tickets, 1U) != gridDim.x - 1) return;
  *out = *static_cast<volatile int*>(total);  // blamed
}

template <bool reads_it_back>
__global__ void raise_maximum(int* out, int* maximum) {
  const int mine = blockIdx.x + 1;
  if (mine > *maximum) atomicMax(maximum, mine);  // blamed
  if (reads_it_back) out[blockIdx.x] = *maximum;  // blamed
}

// State 1 is a block's own part, and 2 the sum of all up to it.
__global__ void scan_with_unfenced_parts(volatile int* states, volatile int* parts,
                                         volatile int* sums) {
  parts[blockIdx.x] = 1;  // blamed
  states[blockIdx.x] = 1;
  int sum = 1;
  for (int block = static_cast<int>(blockIdx.x) - 1; block >= 0; --block) {
    int state = 0;
    while (state == 0) state = states[block];
    sum += state == 1 ? parts[block] : sums[block];  // blamed
    if (state == 2) break;
  }
  sums[blockIdx.x] = sum;
  __threadfence();
  states[blockIdx.x] = 2;
}

__global__ void two_copies(int* out, const int* in, int groups_left, int index) {
  __shared__ int cells[2];
  for (int i = 0; i < 2; ++i) {
    __pipeline_memcpy_async(cells + i, in + i, sizeof(int));  // blamed
    __pipeline_commit();
  }
  __pipeline_wait_prior(groups_left);
  *out = cells[index];  // blamed
}

__device__ void put(int* cell, int value) {
  *cell = value;  // blamed
}

__global__ void helper_called_twice() {
  __shared__ int cells[128];
  put(cells + threadIdx.x, 1);
  __syncthreads();
  put(cells + threadIdx.x % 64, threadIdx.x);
}

template <class T>
T* zeros(kstudy::Gpu& gpu, int count) {
  T* cells = gpu.scratch<T>(count);
  kstudy::check(hipMemsetAsync(cells, 0, count * sizeof(T)));
  return cells;
}

template <Reader reader>
void finish_in_last_block(kstudy::Gpu& gpu) {
  last_block_reads<reader>
      <<<2, 1>>>(zeros<int>(gpu, 1), zeros<int>(gpu, 2), zeros<unsigned>(gpu, 1));
}

template <int store_order, int load_order>
void send(kstudy::Gpu& gpu) {
  pass_message<store_order, load_order><<<2, 1>>>(zeros<int>(gpu, 2), zeros<int>(gpu, 1));
}

// Blocks take their numbers from a counter, so none can be started ahead of its predecessor.
__global__ void scan_in_ticket_order(volatile int* states, volatile int* parts, int* tickets) {
  const int block = atomicAdd(tickets, 1);
  parts[block] = 1;  // blamed
  states[block] = 1;
  int sum = 1;
  for (int other = block - 1; other >= 0; --other) {
    int state = 0;
    while (state == 0) state = states[other];
    if (state == 2) break;
    sum += parts[other];  // blamed
  }
  parts[gridDim.x + block] = sum;
  __threadfence();
  states[block] = 2;
}

__global__ void lock_without_an_atomic(volatile int* lock, int* count) {
  while (*lock != 0) __nanosleep(1);
  __threadfence();
  *lock = 1;
  *count += 1;  // blamed
  __threadfence();
  *lock = 0;
}

// Thread 1 writes, and thread 0 draws the ticket.
template <bool writer_fences>
__global__ void ticket_without_a_barrier(int* parts, unsigned* tickets) {
  if (threadIdx.x == 1) parts[blockIdx.x] = 1;  // blamed
  if (threadIdx.x == (writer_fences ? 1 : 0)) __threadfence();
  if (threadIdx.x != 0 || atomicAdd(tickets, 1U) == 0) return;
  __threadfence();
  parts[2] = parts[1 - blockIdx.x];  // blamed
}

__global__ void last_thread_reads(int* parts, unsigned* tickets) {
  parts[threadIdx.x] = 1;
  __threadfence();
  if (atomicAdd(tickets, 1U) != blockDim.x - 1) return;
  __threadfence();
  for (unsigned i = 0; i < blockDim.x; ++i) parts[blockDim.x] += parts[i];
}

__global__ void swap_once(int* largest) {
  const int seen = *largest;                          // blamed
  if (seen <= 9) atomicCAS(largest, seen, seen + 1);  // blamed
}

__global__ void claim_a_slot(int* keys) {
  int key = keys[0];
  if (key == 0) key = atomicCAS(keys, 0, 7);
  if (key == 0 || key == 7) atomicAdd(keys + 1, 1);
}

}  // namespace

PROBE(fence_on_both_sides) { finish_in_last_block<Reader::fenced>(gpu); }
PROBE(no_fence_after_the_ticket) { finish_in_last_block<Reader::unfenced>(gpu); }
PROBE(read_past_the_cache) { finish_in_last_block<Reader::past_the_cache>(gpu); }
PROBE(release_and_acquire) { send<__ATOMIC_RELEASE, __ATOMIC_ACQUIRE>(gpu); }
PROBE(release_alone) { send<__ATOMIC_RELEASE, __ATOMIC_RELAXED>(gpu); }
PROBE(acquire_alone) { send<__ATOMIC_RELAXED, __ATOMIC_ACQUIRE>(gpu); }
PROBE(block_scope_in_one_block) { add_in_block_scope<<<1, 128>>>(zeros<int>(gpu, 1)); }
PROBE(block_scope_in_two_blocks) { add_in_block_scope<<<2, 1>>>(zeros<int>(gpu, 1)); }
PROBE(data_beside_a_flag) {
  look_back_beside<true><<<300, 1>>>(zeros<int>(gpu, 300), zeros<int>(gpu, 300));
}
PROBE(data_beside_a_flag_unfenced) {
  look_back_beside<false><<<3, 1>>>(zeros<int>(gpu, 3), zeros<int>(gpu, 3));
}
PROBE(polled_through_shared_memory) { one_thread_polls_for_all<<<2, 128>>>(zeros<int>(gpu, 1)); }
PROBE(endless_wait_that_counts) {
  wait_and_count<<<1, 1>>>(zeros<int>(gpu, 1), zeros<int>(gpu, 1));
}
PROBE(clear_among_atomics) { cleared_beside_atomics<<<2, 1>>>(zeros<int>(gpu, 1)); }
PROBE(copy_that_has_landed) { two_copies<<<1, 1>>>(zeros<int>(gpu, 1), zeros<int>(gpu, 2), 1, 0); }
PROBE(copy_still_in_flight) { two_copies<<<1, 1>>>(zeros<int>(gpu, 1), zeros<int>(gpu, 2), 1, 1); }
PROBE(total_read_too_soon) {
  total_without_a_fence<<<2, 1>>>(zeros<int>(gpu, 1), zeros<int>(gpu, 1), zeros<unsigned>(gpu, 1));
}
PROBE(maximum_tried_only_if_larger) {
  raise_maximum<false><<<4, 1>>>(zeros<int>(gpu, 4), zeros<int>(gpu, 1));
}
PROBE(maximum_read_too_soon) {
  raise_maximum<true><<<4, 1>>>(zeros<int>(gpu, 4), zeros<int>(gpu, 1));
}
PROBE(partial_sum_unfenced) {
  scan_with_unfenced_parts<<<8, 1>>>(zeros<int>(gpu, 8), zeros<int>(gpu, 8), zeros<int>(gpu, 8));
}
PROBE(second_call_of_a_helper) { helper_called_twice<<<1, 128>>>(); }

// More blocks than fit, which is safe since each waits only for the one before it.
PROBE(flag_with_its_value) {
  int* states = zeros<int>(gpu, 300);
  look_back_packed<<<300, 1>>>(states);
  EXPECT(read_back(states + 299) == 300);
}

PROBE(partial_sum_unfenced_by_ticket) {
  scan_in_ticket_order<<<8, 1>>>(zeros<int>(gpu, 8), zeros<int>(gpu, 16), zeros<int>(gpu, 1));
}
PROBE(lock_tested_then_set) {
  lock_without_an_atomic<<<2, 1>>>(zeros<int>(gpu, 1), zeros<int>(gpu, 1));
}
PROBE(no_barrier_before_the_fence) {
  ticket_without_a_barrier<false><<<2, 2>>>(zeros<int>(gpu, 3), zeros<unsigned>(gpu, 1));
}
PROBE(no_barrier_before_the_ticket) {
  ticket_without_a_barrier<true><<<2, 2>>>(zeros<int>(gpu, 3), zeros<unsigned>(gpu, 1));
}

PROBE(ticket_within_a_wave) {
  last_thread_reads<<<1, 8>>>(zeros<int>(gpu, 9), zeros<unsigned>(gpu, 1));
}
PROBE(swap_with_no_second_try) { swap_once<<<2, 1>>>(zeros<int>(gpu, 1)); }
PROBE(slot_read_before_it_is_claimed) { claim_a_slot<<<2, 8>>>(zeros<int>(gpu, 2)); }
