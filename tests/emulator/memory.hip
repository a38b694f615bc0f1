// Stray accesses, device variables and launch limits. "blamed" marks the lines to be reported.
#include "probe.hpp"

static __device__ int table[10];
static __device__ int unfetched[2], exported[2];
static __constant__ int factor;
template <class T>
__device__ T typed_table[4];

namespace {

__global__ void poke(int* cells, int index) {
  cells[index] = 1;  // blamed
}

__global__ void poke_table(int index) {
  table[index] += factor;  // blamed
}

__global__ void poke_typed_table(int index) {
  typed_table<short>[index] += 1;  // blamed
}

__global__ void poke_first_of_two(int* out, int index) {
  __shared__ int first[16], second[16];
  second[0] = 0;
  first[index] = 1;  // blamed
  *out = second[0];
}

__global__ void poke_dynamic(int index) {
  extern __shared__ int rows[][4];
  rows[index][0] = 1;  // blamed
}

template <int count>
__device__ void poke_row(int (&row)[count], int index) {
  row[index] = 1;  // blamed
}

__global__ void poke_own_row(int* out, int index) {
  int cells[2][4] = {};
  poke_row(cells[1], index);
  *out = cells[1][3];
}

__global__ void poke_own_rows_as_one(int* out, int index) {
  int cells[2][4] = {};
  cells[0][index] = 1;
  *out = cells[1][3];
}

__global__ void copy_into_own_array(float4* out, int index) {
  struct {
    float4 cells[2];
  } own = {};
  own.cells[index] = *out;  // blamed
  *out = own.cells[1];
}

__global__ void peek_constant_table(int* out, int index) {
  static const int steps[] = {1, 2, 3};
  *out = steps[index];  // blamed
}

__global__ void point_past_own_array(int* out, int index) {
  int cells[4] = {};
  const int* const end = &cells[index];
  *out = static_cast<int>(end - cells);
}

struct __attribute__((packed)) Packed {
  char tag;
  int cells[2];
};

__global__ void sum_rows_to_their_end(int* out, int rows) {
  const int cells[2][2] = {{1, 2}, {3, 4}};
  const Packed packed{0, {5, 6}};
  const dim3 sides = rows > 0 ? blockDim : dim3(1);
  *out = packed.cells[sides.x];
  for (const int* cell = cells[0]; cell != cells[rows]; ++cell) *out += *cell;
}

struct Address {
  const int* cells;
};

__global__ void export_address(Address* out) { out->cells = exported; }

__global__ void peek(int* out, const int* cell) {
  *out = *cell;  // blamed
}

__global__ void poke_constant() {
  *static_cast<volatile int*>(&factor) = 1;  // blamed
}

struct TwoDoubles {
  double x, y;
};

template <class T>
__global__ void copy_element(T* out, const T* in) {
  *out = *in;  // blamed
}

template <class T>
void copy_from_offset(kstudy::Gpu& gpu, int bytes) {
  copy_element<<<1, 1>>>(gpu.scratch<T>(1), reinterpret_cast<T*>(gpu.scratch<char>(64) + bytes));
}

struct Constructed {
  __device__ Constructed() {}
  float value;
};

__global__ void use_constructed(float* out) {
  __shared__ Constructed cells[8192];
  static const float steps[] = {1, 2};
  cells[threadIdx.x].value = steps[threadIdx.x % 2];
  out[threadIdx.x] = cells[threadIdx.x].value;
}

__global__ void nothing() {}
__global__ void __launch_bounds__(2 * 32) bounded() {}

template <int words>
__global__ void with_static() {
  __shared__ int cells[words];
  cells[0] = 1;
}

}  // namespace

PROBE(last_element) { poke<<<1, 1>>>(gpu.scratch<int>(10), 9); }
PROBE(past_the_end) { poke<<<1, 1>>>(gpu.scratch<int>(10), 10); }
PROBE(far_past_the_end) { poke<<<1, 1>>>(gpu.scratch<int>(10), 2000000000); }
PROBE(null_pointer) { poke<<<1, 1>>>(NULL, 0); }  // NOLINT(modernize-use-nullptr)
PROBE(into_the_next_shared_array) { poke_first_of_two<<<1, 1>>>(gpu.scratch<int>(1), 16); }
PROBE(last_dynamic_row) { poke_dynamic<<<1, 1, 32>>>(1); }
PROBE(past_dynamic_shared) { poke_dynamic<<<1, 1, 32>>>(2); }
PROBE(past_a_device_variable) { poke_table<<<1, 1>>>(10); }
PROBE(past_a_variable_template) { poke_typed_table<<<1, 1>>>(4); }
PROBE(last_of_an_own_array) { poke_own_row<<<1, 1>>>(gpu.scratch<int>(1), 3); }
PROBE(past_an_own_array) { poke_own_row<<<1, 1>>>(gpu.scratch<int>(1), 4); }
PROBE(before_an_own_array) { poke_own_row<<<1, 1>>>(gpu.scratch<int>(1), -1); }
PROBE(own_array_as_one_row) { poke_own_rows_as_one<<<1, 1>>>(gpu.scratch<int>(1), 7); }
PROBE(past_a_member_array) { copy_into_own_array<<<1, 1>>>(gpu.scratch<float4>(1), 2); }
PROBE(pointer_past_an_own_array) { point_past_own_array<<<1, 1>>>(gpu.scratch<int>(1), 6); }
PROBE(past_a_constant_table) { peek_constant_table<<<1, 1>>>(gpu.scratch<int>(1), 3); }
PROBE(kernel_writes_constant) { poke_constant<<<1, 1>>>(); }
PROBE(shared_with_a_constructor) { use_constructed<<<1, 64>>>(gpu.scratch<float>(64)); }
PROBE(float4_off_by_8) { copy_from_offset<float4>(gpu, 8); }
PROBE(two_doubles_off_by_8) { copy_from_offset<TwoDoubles>(gpu, 8); }

PROBE(host_stack_pointer) {
  int on_host = 0;
  poke<<<1, 1>>>(&on_host, 0);
}

PROBE(host_static_pointer) {
  static int on_host[4];
  poke<<<1, 1>>>(on_host, 0);
}

PROBE(host_address_of_a_variable) {
  peek<<<1, 1>>>(gpu.scratch<int>(1), unfetched + 1);  // blamed
}

PROBE(device_address_of_a_variable) {
  void* address = nullptr;
  kstudy::check(hipGetSymbolAddress(&address, HIP_SYMBOL(table)));
  peek<<<1, 1>>>(gpu.scratch<int>(1), static_cast<int*>(address) + 1);
}

PROBE(address_from_a_kernel) {
  auto* address = gpu.scratch<Address>(1);
  export_address<<<1, 1>>>(address);
  peek<<<1, 1>>>(gpu.scratch<int>(1), read_back(address).cells);
}

PROBE(row_as_an_end_pointer) {
  int* sum = gpu.scratch<int>(1);
  sum_rows_to_their_end<<<1, 1>>>(sum, 2);
  EXPECT(read_back(sum) == 16);
}

PROBE(host_constant_pointer) {
  static const int on_host[] = {1, 2};
  peek<<<1, 1>>>(gpu.scratch<int>(1), on_host);
}

PROBE(after_free) {
  int* cells = nullptr;
  kstudy::check(hipMalloc(&cells, 40));
  kstudy::check(hipFree(cells));
  poke<<<1, 1>>>(cells, 0);
}

PROBE(host_writes_device_memory) {
  gpu.scratch<int>(1)[0] = 1;  // blamed
}

PROBE(copy_past_the_end) {
  kstudy::check(hipMemset(gpu.scratch<int>(10), 0, 41));  // blamed
}

PROBE(rows_past_the_end) {
  char* rows = gpu.scratch<char>(103);
  kstudy::check(hipMemcpy2D(rows, 50, gpu.scratch<char>(12), 4, 4, 3, hipMemcpyDefault));  // blamed
}

PROBE(frees_scratch) {
  (void)hipFree(gpu.scratch<int>(1));  // blamed
}

PROBE(symbols_keep_their_values) {
  const int values[10] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 0};
  const int five = 5;
  kstudy::check(hipMemcpyToSymbol(HIP_SYMBOL(table), values, sizeof values));
  kstudy::check(hipMemcpyToSymbolAsync(HIP_SYMBOL(factor), &five, sizeof five, 0,
                                       hipMemcpyHostToDevice, gpu.stream));
  poke_table<<<1, 1>>>(8);
  poke_table<<<1, 1>>>(8);
  int last_two[2] = {};
  kstudy::check(hipMemcpyFromSymbol(last_two, HIP_SYMBOL(table), sizeof last_two, 8 * sizeof(int)));
  EXPECT(last_two[0] == 19 && last_two[1] == 0);

  void* address = nullptr;
  std::size_t bytes = 0;
  kstudy::check(hipGetSymbolAddress(&address, HIP_SYMBOL(table)));
  EXPECT(read_back(static_cast<int*>(address) + 2) == 3);
  kstudy::check(hipGetSymbolSize(&bytes, HIP_SYMBOL(typed_table<double>)));
  EXPECT(bytes == 32);
}

PROBE(copy_past_a_symbol) {
  const int values[2] = {};
  (void)hipMemcpyToSymbol(HIP_SYMBOL(table), values, sizeof values, 36);  // blamed
}

PROBE(failed_call_handled) {
  int value = 0;
  EXPECT(hipMemcpyFromSymbol(&value, HIP_SYMBOL(factor), sizeof value, 1) == hipErrorInvalidValue);
  EXPECT(hipMemcpyToSymbol(HIP_SYMBOL(value), &value, sizeof value) == hipErrorInvalidSymbol);
  EXPECT(hipGetLastError() == hipErrorInvalidSymbol);
  EXPECT(hipGetLastError() == hipSuccess);
}

PROBE(at_every_limit) {
  nothing<<<dim3(1, 65535), 1>>>();
  nothing<<<1, dim3(4, 4, 64), 49152>>>();
  bounded<<<1, 64>>>();
  with_static<12288><<<1, 1>>>();
}

PROBE(grid_z) { nothing<<<dim3(1, 1, 65536), 1>>>(); }       // blamed
PROBE(block_z) { nothing<<<1, dim3(1, 1, 65)>>>(); }         // blamed
PROBE(block_product) { nothing<<<1, dim3(33, 32)>>>(); }     // blamed
PROBE(empty_block) { nothing<<<1, 0>>>(); }                  // blamed
PROBE(launch_bounds) { bounded<<<1, 65>>>(); }               // blamed
PROBE(static_bytes) { with_static<12289><<<1, 1>>>(); }      // blamed
PROBE(dynamic_bytes) { with_static<1><<<1, 1, 49152>>>(); }  // blamed

PROBE(error_after_check) {
  nothing<<<0, 1>>>();  // blamed
  kstudy::check(hipGetLastError());
}

PROBE(opt_in_is_for_one_kernel) {
  kstudy::check(hipFuncSetAttribute(reinterpret_cast<const void*>(with_static<2>),
                                    hipFuncAttributeMaxDynamicSharedMemorySize, 50000));
  with_static<2><<<1, 1, 50000>>>();
  with_static<3><<<1, 1, 50000>>>();  // blamed
}
