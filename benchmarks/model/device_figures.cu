// Measures the figures of emulator/counters/device_figures.hpp, in nanoseconds and bytes.
//   nvcc -std=c++20 -O3 -arch=native --extended-lambda benchmarks/model/device_figures.cu
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

using std::size_t;

constexpr size_t gigabyte = size_t{1} << 30;
constexpr int steps = 2048;
unsigned* zeros;  // a gigabyte
unsigned* other;  // and another
int units;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

__constant__ unsigned table[32];

__global__ void nothing() {}

__global__ void wait() {
  for (const long long begin = clock64(); clock64() < begin + 1000000;) {
  }
}

// Each step is given the x of the one before. Using the last x keeps their work alive.
template <class Step>
__global__ void chain(Step step, unsigned* memory) {
  unsigned x = memory[1];
#pragma unroll 16
  for (unsigned i = 0; i < steps; ++i) x = step(memory, i, x);
  if (x == 0x12345678) *memory = 1;
}

// The median time. As in kstudy's own timing, the work queues up behind a kernel that waits.
double nanoseconds(auto enqueue) {
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  std::vector<float> times(7);
  for (float& time : times) {
    wait<<<1, 1>>>();
    check(cudaEventRecord(start));
    enqueue();
    check(cudaEventRecord(stop));
    check(cudaDeviceSynchronize());
    check(cudaEventElapsedTime(&time, start, stop));
  }
  std::ranges::sort(times);
  return times[3] * 1e6;
}

double empty_time;

double step_time(unsigned blocks, unsigned threads, auto step) {
  return (nanoseconds([&] { chain<<<blocks, threads>>>(step, zeros); }) - empty_time) / steps;
}

void print(const char* name, double value) { std::printf("%-44s %10.3f\n", name, value); }

#define STEP \
  [=] __device__([[maybe_unused]] unsigned* memory, [[maybe_unused]] unsigned i, unsigned x)

__device__ unsigned thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

}  // namespace

void launches() {
  empty_time = nanoseconds([&] { nothing<<<1, 32>>>(); });
  print("one empty kernel", empty_time);
  const double many = nanoseconds([&] {
    for (int i = 0; i < 33; ++i) nothing<<<1, 32>>>();
  });
  const double further = (many - empty_time) / 32;
  print("each further kernel", further);
  print("a small memset before a kernel", nanoseconds([&] {
                                            check(cudaMemsetAsync(other, 0, 4));
                                            nothing<<<1, 32>>>();
                                          }) - empty_time);
  print("a wait by the host", nanoseconds([&] {
                                for (int i = 0; i < 32; ++i)
                                  nothing<<<1, 32>>>(), check(cudaDeviceSynchronize());
                              }) / 32 -
                                  further);
  const auto copy_rows = [](size_t rows) {
    return nanoseconds([&] {
             for (int i = 0; i < 16; ++i)
               check(cudaMemcpy2DAsync(other, 1024, zeros, 4, 4, rows, cudaMemcpyDeviceToDevice));
           }) /
           16;
  };
  print("an early row of a copy", (copy_rows(16384) - copy_rows(1)) / 16384);
  print("a late row", (copy_rows(17 * 16384) - copy_rows(16384)) / (16 * 16384));
  for (const unsigned threads : {32, 256, 512, 1024}) {
    std::printf("%4u threads: ", threads);
    print("a block's start on one unit",
          (nanoseconds([&] { nothing<<<units * 1000, threads>>>(); }) - empty_time) / 1000);
  }
}

void latencies() {
  print("latency of arithmetic", step_time(1, 32, STEP { return x * x + threadIdx.x; }));
  print("latency of a shuffle",
        step_time(1, 32, STEP { return __shfl_xor_sync(~0U, x + threadIdx.x, 1); }));
  print("latency of shared memory", step_time(
                                        1, 1, STEP {
                                          __shared__ volatile unsigned cells[32];
                                          return cells[x % 32];
                                        }));
  for (const unsigned threads : {32, 256, 1024}) {
    std::printf("%4u threads: ", threads);
    print("latency of a barrier", step_time(1, threads, STEP { return __syncthreads(), x; }));
  }
  print("latency of the L1 cache", step_time(1, 1, STEP { return memory[x]; }));
  print("latency of the L2 cache", step_time(1, 1, STEP { return __ldcg(memory + x + i * 32); }));
  const auto far = STEP { return __ldcg(memory + x + (i * blockDim.x + threadIdx.x) * 1056); };
  const auto flush = [] { check(cudaMemsetAsync(other, 0, gigabyte / 4)); };
  for (const unsigned lines : {1, 4, 16}) {
    std::printf("%4u lines: ", lines);
    const double time = nanoseconds([&] { flush(), chain<<<1, lines>>>(far, zeros); });
    print("latency of memory", (time - nanoseconds(flush)) / steps);
  }
  print("latency of an atomic", step_time(1, 1, STEP { return atomicAdd(memory + x, x); }));
  print("latency of a store and a fence", step_time(
                                              1, 1, STEP {
                                                memory[i] = x;
                                                return __threadfence(), x;
                                              }));
}

// Neighbouring lanes' accesses lie `Stride` words apart, and all of them within `bytes`.
template <class Word, unsigned Stride, bool Store>
double time_an_access(unsigned blocks, size_t bytes) {
  const unsigned mask = bytes / sizeof(Word) - 1;
  return step_time(
             blocks, 1024,
             STEP {
               const unsigned n = thread() + i * gridDim.x * 1024;
               Word* word = reinterpret_cast<Word*>(memory) + (n * Stride & mask);
               if constexpr (Store) return __stcg(word, Word{}), x;
               const Word loaded = __ldcg(word);
               return x + reinterpret_cast<const unsigned&>(loaded);
             }) /
         (blocks * 1024);
}

void throughputs() {
  constexpr size_t cached = size_t{8} << 20;
  const unsigned all = 2 * units;
  print("bytes/ns read from memory", 16 / time_an_access<uint4, 1, false>(all, gigabyte));
  print("bytes/ns written to memory", 16 / time_an_access<uint4, 1, true>(all, gigabyte));
  print("bytes/ns copied, both ways counted",
        2 * gigabyte / nanoseconds([] {
          check(cudaMemcpyAsync(other, zeros, gigabyte, cudaMemcpyDeviceToDevice));
        }));
  print("lone sectors/ns read from memory",
        1 / time_an_access<unsigned, 1057, false>(all, gigabyte));
  print("lone words/ns written to memory", 1 / time_an_access<unsigned, 1057, true>(all, gigabyte));
  for (const unsigned blocks : {all, 1U}) {
    std::printf("through L2, by %u blocks:\n", blocks);
    print("  sectors/ns read in whole lines",
          0.5 / time_an_access<uint4, 1, false>(blocks, cached));
    print("  sectors/ns written in whole lines",
          0.5 / time_an_access<uint4, 1, true>(blocks, cached));
    print("  lone sectors/ns read", 1 / time_an_access<unsigned, 1057, false>(blocks, cached));
    print("  lone words/ns written", 1 / time_an_access<unsigned, 1057, true>(blocks, cached));
    print("  words/ns written, 4 to a line", 1 / time_an_access<unsigned, 8, true>(blocks, cached));
    print("  half sectors/ns written", 1 / time_an_access<uint4, 265, true>(blocks, cached));
  }
  for (const unsigned stride : {1, 8, 32, 33, 64, 128, 256}) {
    std::printf("%4u words apart: ", stride);
    print("a load from L1",
          step_time(
              1, 1024, STEP { return x + __ldca(memory + threadIdx.x % 32 * stride + i % 256); }) /
              32);
  }
  print("a pass over the banks", step_time(
                                     1, 1024,
                                     STEP {
                                       __shared__ volatile unsigned cells[1024];
                                       return x + cells[threadIdx.x % 32 * 32];
                                     }) /
                                     1024);
  print("a shuffle",
        step_time(1, 1024, STEP { return x + __shfl_xor_sync(~0U, i + threadIdx.x, 1); }) / 32);
  print("a distinct address of constant memory",
        step_time(1, 1024, STEP { return x + table[(threadIdx.x + i) % 32]; }) / 1024);
  print("a multiply-add", step_time(1, 1024, STEP { return x * x + threadIdx.x; }) / 32);

  void* pinned = nullptr;
  check(cudaMallocHost(&pinned, gigabyte / 16));
  print("bytes/ns from the host",
        gigabyte / 16 / nanoseconds([&] {
          check(cudaMemcpyAsync(other, pinned, gigabyte / 16, cudaMemcpyHostToDevice));
        }));
}

void atomics() {
  for (const unsigned stride : {0, 1, 8, 32}) {
    std::printf("%4u words apart: ", stride);
    print("a wave's float atomic",
          step_time(
              32, 32,
              STEP {
                return atomicAdd(reinterpret_cast<float*>(memory) + threadIdx.x * stride, 0.0F), x;
              }) /
              32);
  }
  for (const unsigned words : {1, 2, 5, 64}) {
    for (const unsigned stride : {8, 32, 64, 128, 256}) {
      std::printf("%2u words, %3u apart: ", words, stride);
      const auto step = STEP {
        return atomicAdd(reinterpret_cast<float*>(memory) + blockIdx.x % words * stride, 0.0F), x;
      };
      print("one lane's float atomic", step_time(1280, 1, step) / 1280);
    }
  }
  print("a wave's integer atomic on one word",
        step_time(units, 32, STEP { return atomicAdd(memory + 64, x * threadIdx.x), x; }) / units);
  for (const unsigned threads : {32, 256}) {
    std::printf("%4u threads: ", threads);
    print("a lane's float atomic, shared", step_time(
                                               1, threads,
                                               STEP {
                                                 __shared__ float cell;
                                                 return i == 0     ? cell = 0,
                                                                 x : (atomicAdd(&cell, 1.0F), x);
                                               }) /
                                               threads);
  }
}

int main() {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  units = device.multiProcessorCount;
  std::printf("%s: %d compute units, %d bytes of L2\n", device.name, units, device.l2CacheSize);
  check(cudaMalloc(&zeros, gigabyte));
  check(cudaMalloc(&other, gigabyte));
  check(cudaMemset(zeros, 0, gigabyte));
  launches();
  latencies();
  throughputs();
  atomics();
}
