// Times kstudy::ops::reduce on seeded random shapes and axes, beside a kernel that reads and writes
// as many bytes, and checks every output. Prints Markdown, and exits with 1 if one is wrong.
// Its reference runs on the device: `kstudy run` would spend minutes on the host for these sizes.
//
//   nvcc -std=c++20 -O3 -arch=native -Iinclude benchmarks/random_reductions.cu -o random-reductions
//   ./random-reductions [SEED [CASES]]
#include <cuda_fp16.h>
#include <kstudy/ops/reduce.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace {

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

// A sum, or a key that is greatest for the first of the greatest elements. `expected` starts at 0.
__global__ void reference(long long* expected, Axes kept, Axes reduced, unsigned slices, bool sum) {
  const unsigned thread = blockIdx.x * 256 + threadIdx.x;
  if (thread / kept.count >= slices) return;
  const unsigned output = thread % kept.count;
  long long total = 0;
  for (unsigned term = thread / kept.count; term < reduced.count; term += slices) {
    const long long value = element(kept.offset(output) + reduced.offset(term));
    total = sum ? total + value : max(total, (value + 256) << 32 | ~term);
  }
  if (sum) atomicAdd(reinterpret_cast<unsigned long long*>(expected + output), total);
  if (!sum) atomicMax(expected + output, total);
}

template <class Op, class Result>
__global__ void compare(const Result* out, const long long* expected, unsigned count, int* wrong) {
  const unsigned i = blockIdx.x * 256 + threadIdx.x;
  if (i >= count) return;
  long long right = expected[i];
  if (std::is_same_v<Op, kstudy::Max>) right = (right >> 32) - 256;
  if (std::is_same_v<Op, kstudy::ArgMax>) right = ~static_cast<unsigned>(right);
  if (static_cast<kstudy::detail::Widened<Result>>(out[i]) != static_cast<double>(right))
    *wrong = 1;
}

// As the harness's ceiling: a block reads 16 KiB and writes an even share of the cache lines.
__global__ void read_and_write(const uint4* from, std::size_t from_count, uint4* to,
                               std::size_t lines_per_block, int* sink) {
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
  if (folded == 0x9e3779b9) *sink = 1;  // keeps the loads
}

struct Case {
  std::vector<std::size_t> shape;
  std::vector<int> axes;
  Axes kept, reduced;
};

// The size is even in its logarithm. A third of the longer sides are multiples of 8.
Case draw_case(std::mt19937& random, std::size_t element_bytes, bool one_axis) {
  const auto fraction = [&] { return (random() + 0.5) * 0x1p-32; };
  Case c;
  const int rank = 2 + random() % 7;
  double left = least_bytes * std::pow(most_bytes / least_bytes, fraction()) / element_bytes;
  for (int later = rank - 1; later >= 0; --later) {
    const double share = later == 0 ? 1 : 1 - std::pow(fraction(), 1.0 / later);
    auto side = static_cast<std::size_t>(std::max(2.0, std::ceil(std::pow(left, share))));
    if (side > 8 && random() % 3 == 0) side = ceil_div(side, 8) * 8;
    c.shape.insert(c.shape.begin() + random() % (c.shape.size() + 1), side);
    left /= side;
  }
  if (left < 0.5) return draw_case(random, element_bytes, one_axis);  // too much was rounded up

  const unsigned chosen = one_axis ? 1 << random() % rank : 1 + random() % ((1 << rank) - 2);
  for (int axis = rank - 1; axis >= 0; --axis) {
    if (chosen >> axis & 1) c.axes.insert(c.axes.begin(), axis);
    Axes& axes = chosen >> axis & 1 ? c.reduced : c.kept;
    axes.strides[axes.rank] = c.kept.count * c.reduced.count;
    axes.count *= axes.sides[axes.rank++] = c.shape[axis];
  }
  return c;
}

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

class Bench {
 public:
  Bench() {
    check(cudaMalloc(&in_, 2 * most_bytes));
    check(cudaMalloc(&out_, 5 * most_bytes));
    check(cudaMalloc(&expected_, 4 * most_bytes));
    check(cudaMalloc(&flush_, flush_bytes));
    check(cudaMalloc(&flags_, 2 * sizeof(int)));
    check(cudaMemset(flags_, 0, 2 * sizeof(int)));
    check(cudaEventCreate(&start_));
    check(cudaEventCreate(&stop_));
    fill<<<flush_bytes / 1024, 256>>>(reinterpret_cast<float*>(flush_), flush_bytes / 4);
  }

  template <class T, class Op>
  Result run(std::mt19937& random, const char* type) {
    const Case c = draw_case(random, sizeof(T), kstudy::finds_index<Op>);
    const std::size_t outputs = c.kept.count;
    const std::size_t count = outputs * c.reduced.count;
    auto* const in = reinterpret_cast<T*>(in_);
    auto* const out = reinterpret_cast<kstudy::Reduced<T, Op>*>(out_);
    fill<<<ceil_div(count, 256), 256>>>(in, count);

    Result result{std::string(Op::name) + " " + type + " " + joined(c.shape, "×") + " along " +
                  joined(c.axes, ",")};
    const std::size_t vectors = ceil_div(count * sizeof(T), 16);
    const std::size_t blocks = ceil_div(vectors, 1024);
    const std::size_t lines = ceil_div(ceil_div(outputs * sizeof(*out), 128) << 24, blocks);
    result.ceiling_us =
        median_us([&] { read_and_write<<<blocks, 256>>>(in_, vectors, out_, lines, flags_ + 1); });
    result.host_us = HUGE_VAL;
    result.us = median_us([&] {
      const auto before = std::chrono::steady_clock::now();
      check(kstudy::ops::reduce(Op{}, out, in, c.shape, c.axes, workspace_));
      const std::chrono::duration<double, std::micro> took =
          std::chrono::steady_clock::now() - before;
      result.host_us = std::min(result.host_us, took.count());
    });

    const unsigned slices = ceil_div(1 << 18, outputs);
    check(cudaMemsetAsync(expected_, 0, outputs * sizeof *expected_));
    reference<<<ceil_div(outputs * slices, 256), 256>>>(expected_, c.kept, c.reduced, slices,
                                                        std::is_same_v<Op, kstudy::Sum>);
    compare<Op><<<ceil_div(outputs, 256), 256>>>(out, expected_, outputs, flags_);
    int wrong = 0;
    check(cudaMemcpy(&wrong, flags_, sizeof wrong, cudaMemcpyDeviceToHost));
    if (wrong != 0) {
      std::fprintf(stderr, "%s is wrong\n", result.name.c_str());
      std::exit(1);
    }
    return result;
  }

  template <class T>
  Result run_any_operation(std::mt19937& random, const char* type) {
    const unsigned drawn = random() % 5;
    return drawn < 2   ? run<T, kstudy::Sum>(random, type)
           : drawn < 4 ? run<T, kstudy::Max>(random, type)
                       : run<T, kstudy::ArgMax>(random, type);
  }

 private:
  // With a cold cache. Emptying it also keeps the device busy while the host enqueues the rest.
  template <class Launch>
  double median_us(Launch launch) {
    std::vector<float> milliseconds(9);
    for (float& sample : milliseconds) {
      read_and_write < < < flush_bytes >> 14,
          256 >>> (flush_, flush_bytes / 16, nullptr, 0, flags_ + 1);
      check(cudaEventRecord(start_));
      launch();
      check(cudaEventRecord(stop_));
      check(cudaEventSynchronize(stop_));
      check(cudaEventElapsedTime(&sample, start_, stop_));
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    return 1e3 * milliseconds[milliseconds.size() / 2];
  }

  uint4 *in_, *out_, *flush_;
  long long* expected_;
  int* flags_;  // whether an output was wrong, and a sink
  cudaEvent_t start_, stop_;
  kstudy::ops::Workspace workspace_;
};

}  // namespace

int main(int argc, char** argv) {
  std::mt19937 random(argc > 1 ? std::atoi(argv[1]) : 2);
  const int count = std::max(argc > 2 ? std::atoi(argv[2]) : 200, 5);
  Bench bench;
  std::vector<Result> results;
  for (int i = 0; i < count; ++i) {
    results.push_back(i % 4 == 0   ? bench.run_any_operation<__half>(random, "f16")
                      : i % 4 == 1 ? bench.run_any_operation<float>(random, "f32")
                      : i % 4 == 2 ? bench.run_any_operation<std::int32_t>(random, "i32")
                                   : bench.run_any_operation<double>(random, "f64"));
  }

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
