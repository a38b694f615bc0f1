// The usual host calls: memory, symbols, streams, events, properties and errors.
#include "expect.hpp"

// Not in the unnamed namespace, where hipcc 5.2 loses a device variable.
static __device__ int table[10];
static __constant__ int increment;

namespace {

using kstudy::check;

__global__ void add_increment(int* values) { values[threadIdx.x] += increment; }

__global__ void double_table() { table[threadIdx.x] *= 2; }

void memory() {
  const int grid[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
  int* device = nullptr;
  check(hipMalloc(&device, sizeof grid));
  check(hipMemcpy(device, grid, sizeof grid, hipMemcpyHostToDevice));
  check(hipMemset(device + 5, 0xff, sizeof(int)));
  check(hipMemcpy(device + 10, device, sizeof(int), hipMemcpyDeviceToDevice));
  int corner[2][2] = {};
  check(hipMemcpy2D(corner, sizeof corner[0], device + 5, sizeof grid[0], sizeof corner[0], 2,
                    hipMemcpyDeviceToHost));
  EXPECT_ON_HOST(corner[0][0] == -1 && corner[0][1] == 7 && corner[1][0] == 10 &&
                 corner[1][1] == 1);
  check(hipFree(device));
}

void symbols() {
  const int written[10] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 0};
  check(hipMemcpyToSymbol(HIP_SYMBOL(table), written, sizeof written));
  double_table<<<1, 10>>>();
  int read = 0;
  check(hipMemcpyFromSymbol(&read, HIP_SYMBOL(table), sizeof read, 8 * sizeof(int)));
  EXPECT_ON_HOST(read == 18);

  void* address = nullptr;
  std::size_t size = 0;
  check(hipGetSymbolAddress(&address, HIP_SYMBOL(table)));
  check(hipGetSymbolSize(&size, HIP_SYMBOL(table)));
  check(hipMemcpy(&read, address, sizeof read, hipMemcpyDefault));
  EXPECT_ON_HOST(size == 40 && read == 2);
}

void streams_and_events() {
  const int seven = 7;
  check(hipMemcpyToSymbol(HIP_SYMBOL(increment), &seven, sizeof seven));
  int* pinned = nullptr;
  int* device = nullptr;
  check(hipHostMalloc(&pinned, 2 * sizeof(int)));
  check(hipMalloc(reinterpret_cast<void**>(&device), 2 * sizeof(int)));
  hipStream_t first = nullptr;
  hipStream_t second = nullptr;
  hipEvent_t start = nullptr;
  hipEvent_t copied = nullptr;
  check(hipStreamCreate(&first));
  check(hipStreamCreateWithFlags(&second, hipStreamNonBlocking));
  check(hipEventCreate(&start));
  check(hipEventCreateWithFlags(&copied, hipEventDefault));

  pinned[0] = 30;
  check(hipEventRecord(start, first));
  check(hipMemsetAsync(device, 0, 2 * sizeof(int), first));
  check(hipMemcpyAsync(device, pinned, sizeof(int), hipMemcpyHostToDevice, first));
  check(hipEventRecord(copied, first));
  check(hipStreamWaitEvent(second, copied, 0));
  add_increment<<<1, 2, 0, second>>>(device);
  check(hipMemcpyAsync(pinned, device, 2 * sizeof(int), hipMemcpyDeviceToHost, second));
  check(hipStreamSynchronize(second));
  EXPECT_ON_HOST(pinned[0] == 37 && pinned[1] == 7);
  EXPECT_ON_HOST(hipStreamQuery(second) == hipSuccess && hipEventQuery(copied) == hipSuccess);

  float milliseconds = -1;
  check(hipEventSynchronize(copied));
  check(hipEventElapsedTime(&milliseconds, start, copied));
  EXPECT_ON_HOST(milliseconds >= 0);

  add_increment<<<1, 1>>>(pinned);  // a kernel can use pinned memory in place
  check(hipDeviceSynchronize());
  EXPECT_ON_HOST(pinned[0] == 44);

  check(hipEventDestroy(start));
  check(hipEventDestroy(copied));
  check(hipStreamDestroy(first));
  check(hipStreamDestroy(second));
  check(hipFree(device));
  check(hipHostFree(pinned));
}

void properties(const kstudy::Gpu& gpu) {
  int device = -1;
  int count = 0;
  check(hipGetDevice(&device));
  check(hipGetDeviceCount(&count));
  EXPECT_ON_HOST(device >= 0 && device < count);

  hipDeviceProp_t found;
  check(hipGetDeviceProperties(&found, device));
  EXPECT_ON_HOST(found.warpSize == gpu.wave_size && found.maxThreadsPerBlock == 1024);
  EXPECT_ON_HOST(found.name[0] != 0 && found.sharedMemPerBlock >= 49152);
  int units = 0;
  check(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device));
  EXPECT_ON_HOST(units == gpu.compute_units && units == found.multiProcessorCount);

  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(hipMemGetInfo(&free_bytes, &total_bytes));
  EXPECT_ON_HOST(free_bytes > 0 && free_bytes <= total_bytes);

  int blocks = 0;
  check(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, double_table, 256, 0));
  EXPECT_ON_HOST(blocks >= 1 && blocks * 256 <= found.maxThreadsPerMultiProcessor);
}

void errors() {
  void* too_large = nullptr;
  EXPECT_ON_HOST(hipMalloc(&too_large, std::size_t{1} << 60) == hipErrorOutOfMemory);
  EXPECT_ON_HOST(hipPeekAtLastError() == hipErrorOutOfMemory);
  EXPECT_ON_HOST(hipGetLastError() == hipErrorOutOfMemory);
  EXPECT_ON_HOST(hipGetLastError() == hipSuccess);
  EXPECT_ON_HOST(hipGetErrorString(hipErrorOutOfMemory)[0] != 0);
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  memory();
  symbols();
  streams_and_events();
  properties(gpu);
  errors();
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, host_calls, launch, "Host calls");
