// Undefined values: reported where they matter, and only there. "blamed" marks the lines to be
// reported.
#include "probe.hpp"

namespace {

__global__ void set_on_one_path(int* out, int flag) {
  int value;  // blamed
  if (flag != 0) value = 1;
  *out = value;  // blamed
}

__global__ void declared_in_a_loop(int* out) {
  for (int turn = 0; turn < 2; ++turn) {
    int value;  // blamed
    if (turn == 0) value = 1;
    out[turn] = value;  // blamed
  }
}

__global__ void half_filled_array(int* out, int index) {
  int cells[8];  // blamed
  for (int i = 0; i < 4; ++i) cells[i] = i;
  *out = cells[index];  // blamed
}

__global__ void unwritten_index(int* out, const int* in) {
  __shared__ int order[2];
  order[0] = 0;
  *out = in[order[1]];  // blamed
}

__global__ void barrier_on_a_guess() {
  __shared__ int more;
  if (more != 0) __syncthreads();  // blamed
}

// The poison is a NaN, which loses every comparison, so the value comes out right.
__global__ void maximum_by_a_branch(float* out, unsigned writers) {
  __shared__ float cells[32];
  if (threadIdx.x < writers) cells[threadIdx.x] = 1;
  for (unsigned step = 16; step > 0; step /= 2) {
    __syncthreads();
    const unsigned t = threadIdx.x;
    if (t < step && cells[t + step] > cells[t]) cells[t] = cells[t + step];  // blamed
  }
  if (threadIdx.x == 0) *out = cells[0];  // blamed
}

__global__ void loop_of_unknown_length(int* out) {
  int count;                                   // blamed
  for (int i = 0; i < count; ++i) out[i] = i;  // blamed
}

// On 64 lanes the first step reads lanes that do not exist, in all but lane 0.
__global__ void best_of_32(int* out) {
  int value = threadIdx.x * 7 % 32;
  int index = threadIdx.x;
  for (int step = 16; step > 0; step /= 2) {
    const int other_value = __shfl_down(value, step);
    const int other_index = __shfl_down(index, step);
    if (other_value > value || (other_value == value && other_index < index)) {
      value = other_value;
      index = other_index;
    }
  }
  if (threadIdx.x == 0) *out = index;
}

__global__ void guard_comes_last(int* out) {
  int value = threadIdx.x;
  const int other = __shfl_down(value, 4);
  if (other > value && threadIdx.x + 4 < blockDim.x) value = other;
  out[threadIdx.x] = value;
}

__global__ void one_byte_of_a_word(unsigned* out, unsigned shift) {
  __shared__ unsigned word;
  reinterpret_cast<unsigned char*>(&word)[1] = 5;
  *out = word >> shift & 0xff;  // blamed
}

__global__ void unused_part_of_a_tile(int* out) {
  __shared__ int tile[32];
  int mine;
  if (threadIdx.x < 8) mine = 1;
  tile[threadIdx.x] = mine;
  __syncthreads();
  if (threadIdx.x < 8) out[threadIdx.x] = tile[7 - threadIdx.x];
}

struct Pair {
  char tag;
  double value;
};

__global__ void fill_members(Pair* pairs) {
  pairs[0].tag = 1;
  pairs[0].value = 2;
  Pair local;
  local.tag = 3;
  local.value = 4;
  pairs[1] = local;
}

struct Best {
  float value;
  int index;
};

__global__ void best_struct(int* out) {
  Best mine{static_cast<float>(threadIdx.x % 5), static_cast<int>(threadIdx.x)};
  for (int step = 4; step > 0; step /= 2) {
    const Best other{__shfl_down(mine.value, step), __shfl_down(mine.index, step)};
    mine = mine.value > other.value ? mine : other;
  }
  if (threadIdx.x == 0) *out = mine.index;
}

__global__ void ends_of_runs(int* out) {
  const int key = threadIdx.x / 3;
  out[threadIdx.x] = 0;
  if (__shfl_down(key, 1) != key || threadIdx.x == blockDim.x - 1) out[threadIdx.x] = 1;
}

__global__ void tie_on_an_unset_index(int* out, int value, int other) {
  int index;
  if (other == value && index < 3) value = other;
  *out = value;
}

__global__ void wait_for(const volatile int* flag) {
  while (*flag == 0) __nanosleep(1);  // blamed
}

__global__ void write_first(int* cells) { cells[0] = 1; }

__global__ void copy_cell(int* out, const int* cell) {
  *out = *cell;  // blamed
}

void copy_from_fresh_memory(kstudy::Gpu& gpu, int index) {
  int* cells = nullptr;
  kstudy::check(hipMalloc(&cells, 2 * sizeof(int)));
  write_first<<<1, 1>>>(cells);
  copy_cell<<<1, 1>>>(gpu.scratch<int>(1), cells + index);
  kstudy::check(hipFree(cells));
}

__global__ void last_block_flag_set_only_if_true(int* out, unsigned* tickets) {
  __shared__ bool is_last;
  if (atomicAdd(tickets, 1U) % gridDim.x == gridDim.x - 1) is_last = true;
  if (is_last) atomicExch(out, 1);  // blamed
}

__global__ void choose_an_array(int* out) {
  __shared__ int choice, unused[1], used[1];
  used[0] = 0;
  if (choice != 0) {  // blamed
    unused[0] = 1;
  } else {
    used[0] = 1;
  }
  *out = used[0];  // blamed
}

struct Tally {
  int count;
  int sum;
  __device__ Tally() : count(0) {}
};

__device__ int add_to(Tally tally, int value) { return tally.sum + value; }

__global__ void member_of_a_temporary(int* out) {
  *out = add_to(Tally(), 1);  // blamed
}

__global__ void larger_key(unsigned* out) {
  unsigned index;
  const unsigned long long loser = 1ULL << 32 | index;
  const unsigned long long winner = 2ULL << 32 | threadIdx.x;
  *out = (loser < winner ? winner : loser) + ((index * 256 + 1) & 255);
}

// The usual atomic on 16 bits, whose word has another half.
__global__ void add_to_a_half(unsigned* out, bool is_set) {
  __shared__ unsigned word;
  auto* half = reinterpret_cast<unsigned short*>(&word);
  if (is_set) *half = 1;
  unsigned seen = word;  // blamed
  for (unsigned expected = 0;;) {
    expected = seen;
    seen =
        atomicCAS(&word, expected, (expected & 0xffff0000) | ((expected + 1) & 0xffff));  // blamed
    if (seen == expected) break;
  }
  *out = *half;  // blamed
}

__global__ void set_bits_by_atomics(unsigned* out) {
  __shared__ unsigned word;
  atomicOr(&word, 0xffffU);
  atomicAnd(&word, 0xffffU);
  *out = word;
}

}  // namespace

PROBE(set_on_the_path_taken) { set_on_one_path<<<1, 1>>>(gpu.scratch<int>(1), 1); }
PROBE(set_on_the_other_path) { set_on_one_path<<<1, 1>>>(gpu.scratch<int>(1), 0); }
PROBE(set_in_the_last_turn) { declared_in_a_loop<<<1, 1>>>(gpu.scratch<int>(2)); }
PROBE(set_element) { half_filled_array<<<1, 1>>>(gpu.scratch<int>(1), 3); }
PROBE(unset_element) { half_filled_array<<<1, 1>>>(gpu.scratch<int>(1), 4); }
PROBE(in_an_address) { unwritten_index<<<1, 1>>>(gpu.scratch<int>(1), gpu.scratch<int>(1)); }
PROBE(before_a_barrier) { barrier_on_a_guess<<<1, 32>>>(); }
PROBE(all_candidates_written) { maximum_by_a_branch<<<1, 32>>>(gpu.scratch<float>(1), 32); }
PROBE(in_a_branch_not_taken) { maximum_by_a_branch<<<1, 32>>>(gpu.scratch<float>(1), 31); }
PROBE(as_a_loop_count) { loop_of_unknown_length<<<1, 1>>>(gpu.scratch<int>(1)); }
PROBE(dropped_by_a_later_guard) { guard_comes_last<<<1, 8>>>(gpu.scratch<int>(8)); }
PROBE(written_byte) { one_byte_of_a_word<<<1, 1>>>(gpu.scratch<unsigned>(1), 8); }
PROBE(unwritten_byte) { one_byte_of_a_word<<<1, 1>>>(gpu.scratch<unsigned>(1), 16); }
PROBE(stored_and_never_read) { unused_part_of_a_tile<<<1, 32>>>(gpu.scratch<int>(8)); }
PROBE(written_by_an_earlier_kernel) { copy_from_fresh_memory(gpu, 0); }
PROBE(fresh_from_malloc) { copy_from_fresh_memory(gpu, 1); }

PROBE(dropped_with_its_struct) { best_struct<<<1, 8>>>(gpu.scratch<int>(1)); }
PROBE(outvoted_by_a_second_condition) { ends_of_runs<<<1, 8>>>(gpu.scratch<int>(8)); }
PROBE(equal_either_way) { tie_on_an_unset_index<<<1, 1>>>(gpu.scratch<int>(1), 5, 5); }

PROBE(flag_never_cleared) {
  int* flag = nullptr;
  kstudy::check(hipMalloc(&flag, sizeof *flag));
  wait_for<<<1, 1>>>(flag);
  kstudy::check(hipFree(flag));
}

PROBE(dropped_after_a_branch) {
  int* index = gpu.scratch<int>(1);
  best_of_32<<<1, 32>>>(index);
  EXPECT(read_back(index) == 9);  // 9 * 7 = 63, which leaves 31
}

PROBE(padding_reaches_the_host) {
  Pair* pairs = nullptr;
  kstudy::check(hipMalloc(&pairs, 2 * sizeof(Pair)));
  fill_members<<<1, 1>>>(pairs);
  EXPECT(read_back(pairs).value + read_back(pairs + 1).value == 6);
  kstudy::check(hipFree(pairs));
}

PROBE(covered_by_another_block) {
  last_block_flag_set_only_if_true<<<2, 1>>>(gpu.scratch<int>(1), gpu.scratch<unsigned>(1));
}
PROBE(stores_on_both_ways) { choose_an_array<<<1, 1>>>(gpu.scratch<int>(1)); }
PROBE(forgotten_by_a_constructor) { member_of_a_temporary<<<1, 1>>>(gpu.scratch<int>(1)); }
PROBE(outweighed_by_defined_bits) { larger_key<<<1, 1>>>(gpu.scratch<unsigned>(1)); }

PROBE(swapped_beside_an_unset_half) { add_to_a_half<<<1, 1>>>(gpu.scratch<unsigned>(1), true); }
PROBE(swapped_in_an_unset_half) { add_to_a_half<<<1, 1>>>(gpu.scratch<unsigned>(1), false); }
PROBE(every_bit_set_by_an_atomic) { set_bits_by_atomics<<<1, 1>>>(gpu.scratch<unsigned>(1)); }
