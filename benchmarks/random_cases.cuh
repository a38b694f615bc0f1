// What random_permutes.cu and random_reductions.cu share: shapes, inputs, the timer and the table.
#pragma once

#include <kstudy/ops/runtime.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

using kstudy::ops::detail::ceil_div;

constexpr std::size_t least_bytes = 64 << 20;
constexpr std::size_t most_bytes = 512 << 20;
constexpr std::size_t flush_bytes = 256 << 20;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(2);
}

// Small whole numbers, which every type holds and adds exactly, and now and then a larger one.
__device__ int element(std::size_t index) {
  std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
  const int value = static_cast<int>((bits >> 20) % 101) - 50;
  return bits >> 52 == 0 ? 4 * value : value;
}

template <class T>
__global__ void fill(T* in, std::size_t count) {
  const std::size_t i = blockIdx.x * std::size_t{256} + threadIdx.x;
  if (i < count) in[i] = static_cast<T>(static_cast<float>(element(i)));
}

struct Axes {
  unsigned count = 1, rank = 0;
  unsigned sides[8], strides[8];

  __device__ unsigned offset(unsigned index) const {
    unsigned sum = 0;
    for (unsigned i = 0; i < rank; index /= sides[i++]) sum += index % sides[i] * strides[i];
    return sum;
  }
};

__device__ int wrong;  // set by a kernel that compares
__device__ int sink;

// As the harness's ceiling: a block reads 16 KiB and writes an even share of the cache lines.
__global__ void read_and_write(const uint4* from, std::size_t from_count, uint4* to,
                               std::size_t lines_per_block) {
  uint4 loaded[4];
#pragma unroll
  for (unsigned item = 0; item < 4; ++item) {
    const std::size_t i = (blockIdx.x * std::size_t{4} + item) * 256 + threadIdx.x;
    loaded[item] = i < from_count ? from[i] : uint4{};
  }
  unsigned folded = 0;
  for (const uint4& vector : loaded) folded ^= vector.x ^ vector.y ^ vector.z ^ vector.w;
  const std::size_t end = ((blockIdx.x + 1) * lines_per_block >> 24) * 8;
  for (std::size_t i = (blockIdx.x * lines_per_block >> 24) * 8 + threadIdx.x; i < end; i += 256) {
    to[i] = {folded, folded, folded, folded};
  }
  if (folded == 0x9e3779b9) sink = 1;  // keeps the loads
}

// The size is even in its logarithm. A third of the longer sides are multiples of 8.
std::vector<std::size_t> draw_shape(std::mt19937& random, std::size_t element_bytes) {
  const auto fraction = [&] { return (random() + 0.5) * 0x1p-32; };
  std::vector<std::size_t> shape;
  const int rank = 2 + random() % 7;
  double left = least_bytes * std::pow(most_bytes / least_bytes, fraction()) / element_bytes;
  for (int later = rank - 1; later >= 0; --later) {
    const double share = later == 0 ? 1 : 1 - std::pow(fraction(), 1.0 / later);
    auto side = static_cast<std::size_t>(std::max(2.0, std::ceil(std::pow(left, share))));
    if (side > 8 && random() % 3 == 0) side = ceil_div(side, 8) * 8;
    shape.insert(shape.begin() + random() % (shape.size() + 1), side);
    left /= side;
  }
  if (left < 0.5) return draw_shape(random, element_bytes);  // too much was rounded up
  return shape;
}

class ColdTimer {
 public:
  double host_us = 0;  // the least that the last work took to enqueue

  ColdTimer() {
    check(cudaMalloc(&flush_, flush_bytes));
    check(cudaEventCreate(&start_));
    check(cudaEventCreate(&stop_));
    fill<<<flush_bytes / 1024, 256>>>(reinterpret_cast<float*>(flush_), flush_bytes / 4);
  }

  // Emptying the cache also keeps the device busy while the host enqueues the rest.
  template <class Work>
  double median_us(Work work) {
    std::vector<float> milliseconds(9);
    host_us = HUGE_VAL;
    for (float& sample : milliseconds) {
      read_and_write<<<flush_bytes / 16384, 256>>>(flush_, flush_bytes / 16, nullptr, 0);
      check(cudaEventRecord(start_));
      const auto before = std::chrono::steady_clock::now();
      work();
      const auto took = std::chrono::steady_clock::now() - before;
      host_us = std::min(host_us, std::chrono::duration<double, std::micro>(took).count());
      check(cudaEventRecord(stop_));
      check(cudaEventSynchronize(stop_));
      check(cudaEventElapsedTime(&sample, start_, stop_));
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    return 1e3 * milliseconds[milliseconds.size() / 2];
  }

 private:
  uint4* flush_;
  cudaEvent_t start_, stop_;
};

template <class List>
std::string joined(const List& list, const char* separator) {
  std::string text;
  for (const auto number : list) text += (text.empty() ? "" : separator) + std::to_string(number);
  return text;
}

struct Result {
  std::string name;
  double ceiling_us, us, host_us;
  double share() const { return 100 * ceiling_us / us; }
};

void exit_if_wrong(const Result& result) {
  int found = 0;
  check(cudaMemcpyFromSymbol(&found, wrong, sizeof found));
  if (found == 0) return;
  std::fprintf(stderr, "%s is wrong\n", result.name.c_str());
  std::exit(1);
}

void print_table(std::vector<Result> results) {
  const int count = results.size();
  std::ranges::sort(results, {}, &Result::share);
  std::puts("| case | ceiling, µs | tuned, µs | of the ceiling |\n| --- | --- | --- | --- |");
  const auto print = [&](const char* label, int place) {
    const Result& r = results[place];
    std::printf("| %s: %s | %.1f | %.1f | %.1f%% |\n", label, r.name.c_str(), r.ceiling_us, r.us,
                r.share());
  };
  print("worst", 0);
  print("second worst", 1);
  print("tenth percentile", count / 10);
  print("median", count / 2);
  print("best", count - 1);
  std::printf("\nA call takes the host at most %.1f µs, with its launch.\n",
              std::ranges::max(results, {}, &Result::host_us).host_us);
}

// Takes [SEED [CASES]] from the command line, calls run(random, number) for each, and prints them.
template <class Run>
std::vector<Result> run_cases(int argc, char** argv, Run run) {
  std::mt19937 random(argc > 1 ? std::atoi(argv[1]) : 2);
  const int count = std::max(argc > 2 ? std::atoi(argv[2]) : 200, 5);
  std::vector<Result> results;
  for (int i = 0; i < count; ++i) results.push_back(run(random, i));
  print_table(results);
  return results;
}
