// A thread's own memory, the heap, and calls that cannot be inlined. "blamed" marks the lines to be
// reported.
#include "probe.hpp"

namespace {

__device__ void poke(int* cells, int index) {
  cells[index] = 1;  // blamed
}

template <int index>
__global__ void poke_own_array(int* out) {
  int cells[4] = {};
  poke(cells, index);
  *out = cells[3];
}

__global__ void poke_tile(int* out, int column) {
  __shared__ int tile[4][8];
  tile[threadIdx.x][column] = 1;  // blamed
  out[threadIdx.x] = 0;
}

__global__ void read_a_neighbours_local(int* out) {
  __shared__ int* addresses[2];
  int mine = 1;
  addresses[threadIdx.x] = &mine;
  __syncthreads();
  out[threadIdx.x] = *addresses[1 - threadIdx.x];  // blamed
}

__global__ void use_heap(int* out, int index, bool frees_first) {
  int* cells = new int[4]();
  if (frees_first) delete[] cells;
  *out = cells[index];  // blamed
  if (!frees_first) delete[] cells;
}

__global__ void load_and_drop(const int* in) {
  [[maybe_unused]] const int unused = in[1];  // blamed
}

__global__ void vector_into_a_tile(int first) {
  __shared__ __align__(16) float tile[8];
  float own[4] = {};
  *reinterpret_cast<float4*>(&tile[first]) = *reinterpret_cast<float4*>(&own[0]);  // blamed
}

__global__ void bytes_into_a_tile(int first) {
  __shared__ float tile[8];
  const float4 own = {};
  __builtin_memcpy(&tile[first], &own, sizeof own);
}

__device__ void fibonacci(int n, int* result) {
  int parts[2] = {n, 0};
  for (int i = 0; n > 1 && i < 2; ++i) fibonacci(n - 1 - i, parts + i);
  *result = parts[0] + parts[1];
}

__global__ void recurse(int* out) { fibonacci(threadIdx.x, out + threadIdx.x); }

struct Shape {
  __device__ virtual int corners() const { return 0; }
};

struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

__global__ void call_virtual(int* out) {
  const Shape circle;
  const Square square;
  const Shape* shapes[] = {&circle, &square};
  atomicAdd(out, shapes[threadIdx.x % 2]->corners());
}

__global__ void jump_into_a_loop(int* out) {
  int sum = 0;
  int turn = threadIdx.x;
  if (turn % 2 == 1) goto middle;
  for (; turn < 4; ++turn) {
    sum += 10;
  middle:
    sum += 1;
  }
  atomicAdd(out, sum);
}

int run_summing(kstudy::Gpu& gpu, void (*kernel)(int*), int threads) {
  int* sum = gpu.scratch<int>(1);
  kstudy::check(hipMemset(sum, 0, sizeof *sum));
  kernel<<<1, threads>>>(sum);
  return read_back(sum);
}

__device__ void clear_cells(int* cells, int count) {
  for (int i = 0; i < count; ++i) cells[i] = 0;  // blamed
}

__global__ void clear_a_row(int count) {
  __shared__ int tile[3][8];
  clear_cells(tile[threadIdx.x + 1], count);
}

__global__ void clear_from_a_cell_on() {
  __shared__ int tile[3][8];
  clear_cells(&tile[threadIdx.x + 1][0], 16);
}

__global__ void poke_first_stage(int row) {
  __shared__ int stages[2][4][8];
  stages[0][row][threadIdx.x] = 1;  // blamed
}

}  // namespace

PROBE(inside_through_a_pointer) { poke_own_array<3><<<1, 1>>>(gpu.scratch<int>(1)); }
PROBE(past_through_a_pointer) { poke_own_array<4><<<1, 1>>>(gpu.scratch<int>(1)); }
PROBE(last_column) { poke_tile<<<1, 2>>>(gpu.scratch<int>(2), 7); }
PROBE(into_the_next_row) { poke_tile<<<1, 2>>>(gpu.scratch<int>(2), 8); }
PROBE(local_of_another_thread) { read_a_neighbours_local<<<1, 2>>>(gpu.scratch<int>(2)); }
PROBE(inside_new) { use_heap<<<1, 1>>>(gpu.scratch<int>(1), 3, false); }
PROBE(past_new) { use_heap<<<1, 1>>>(gpu.scratch<int>(1), 4, false); }
PROBE(after_delete) { use_heap<<<1, 1>>>(gpu.scratch<int>(1), 0, true); }
PROBE(unused_load) { load_and_drop<<<1, 1>>>(gpu.scratch<int>(1)); }
PROBE(aligned_vector) { vector_into_a_tile<<<1, 1>>>(4); }
PROBE(misaligned_vector) { vector_into_a_tile<<<1, 1>>>(1); }
PROBE(memcpy_needs_no_alignment) { bytes_into_a_tile<<<1, 1>>>(1); }
PROBE(virtual_calls) { EXPECT(run_summing(gpu, call_virtual, 6) == 12); }
PROBE(irreducible_loop) { EXPECT(run_summing(gpu, jump_into_a_loop, 2) == 44 + 23); }

PROBE(recursion) {
  int* numbers = gpu.scratch<int>(8);
  recurse<<<1, 8>>>(numbers);
  EXPECT(read_back(numbers + 7) == 13 && read_back(numbers + 4) == 3);
}

PROBE(row_as_a_pointer) { clear_a_row<<<1, 1>>>(8); }
PROBE(past_a_row_as_a_pointer) { clear_a_row<<<1, 1>>>(9); }
PROBE(rows_from_a_cell_on) { clear_from_a_cell_on<<<1, 1>>>(); }

PROBE(into_the_next_stage) { poke_first_stage<<<1, 1>>>(4); }
