// Times kstudy::ops::reduce on seeded random shapes and axes, beside a kernel that reads and writes
// as many bytes, and checks every output. Prints Markdown, and exits with 1 if one is wrong.
// Its reference runs on the device: `kstudy run` would spend minutes on the host for these sizes.
//
//   nvcc -std=c++20 -O3 -arch=native -Iinclude benchmarks/random_reductions.cu -o random-reductions
//   ./random-reductions [SEED [CASES]]
#include <cuda_fp16.h>
#include <kstudy/ops/reduce.hpp>

#include "random_cases.cuh"

namespace {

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
__global__ void compare(const Result* out, const long long* expected, unsigned count) {
  const unsigned i = blockIdx.x * 256 + threadIdx.x;
  if (i >= count) return;
  long long right = expected[i];
  if (std::is_same_v<Op, kstudy::Max>) right = (right >> 32) - 256;
  if (std::is_same_v<Op, kstudy::ArgMax>) right = ~static_cast<unsigned>(right);
  if (static_cast<kstudy::detail::Widened<Result>>(out[i]) != static_cast<double>(right)) wrong = 1;
}

struct Case {
  std::vector<std::size_t> shape;
  std::vector<int> axes;
  Axes kept, reduced;
};

Case draw_case(std::mt19937& random, std::size_t element_bytes, bool one_axis) {
  Case c{draw_shape(random, element_bytes)};
  const int rank = c.shape.size();
  const unsigned chosen = one_axis ? 1 << random() % rank : 1 + random() % ((1 << rank) - 2);
  for (int axis = rank - 1; axis >= 0; --axis) {
    if (chosen >> axis & 1) c.axes.insert(c.axes.begin(), axis);
    Axes& axes = chosen >> axis & 1 ? c.reduced : c.kept;
    axes.strides[axes.rank] = c.kept.count * c.reduced.count;
    axes.count *= axes.sides[axes.rank++] = c.shape[axis];
  }
  return c;
}

class Bench {
 public:
  Bench() {
    check(cudaMalloc(&in_, 2 * most_bytes));
    check(cudaMalloc(&out_, 5 * most_bytes));
    check(cudaMalloc(&expected_, 4 * most_bytes));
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
        timer_.median_us([&] { read_and_write<<<blocks, 256>>>(in_, vectors, out_, lines); });
    result.us = timer_.median_us(
        [&] { check(kstudy::ops::reduce(Op{}, out, in, c.shape, c.axes, workspace_)); });
    result.host_us = timer_.host_us;

    const unsigned slices = ceil_div(1 << 18, outputs);
    check(cudaMemsetAsync(expected_, 0, outputs * sizeof *expected_));
    reference<<<ceil_div(outputs * slices, 256), 256>>>(expected_, c.kept, c.reduced, slices,
                                                        std::is_same_v<Op, kstudy::Sum>);
    compare<Op><<<ceil_div(outputs, 256), 256>>>(out, expected_, outputs);
    exit_if_wrong(result);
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
  uint4 *in_, *out_;
  long long* expected_;
  ColdTimer timer_;
  kstudy::ops::Workspace workspace_;
};

}  // namespace

int main(int argc, char** argv) {
  Bench bench;
  run_cases(argc, argv, [&](std::mt19937& random, int i) {
    return i % 4 == 0   ? bench.run_any_operation<__half>(random, "f16")
           : i % 4 == 1 ? bench.run_any_operation<float>(random, "f32")
           : i % 4 == 2 ? bench.run_any_operation<std::int32_t>(random, "i32")
                        : bench.run_any_operation<double>(random, "f64");
  });
}
