// Times kstudy::ops::permute on seeded random shapes and axes, beside a copy, and checks every
// byte. Prints Markdown, and exits with 1 if one is wrong.
//
//   nvcc -std=c++20 -O3 -arch=native -Iinclude benchmarks/random_permutes.cu -o random-permutes
//   ./random-permutes [SEED [CASES]]
#include <kstudy/ops/permute.hpp>

#include <numeric>

#include "random_cases.cuh"

namespace {

__global__ void compare(const signed char* out, std::size_t element_bytes, Axes source) {
  const unsigned i = blockIdx.x * 256 + threadIdx.x;
  for (unsigned byte = 0; byte < element_bytes && i < source.count; ++byte) {
    const int expected = element(source.offset(i) * element_bytes + byte) % 128;
    if (out[i * element_bytes + byte] != expected) wrong = 1;
  }
}

__global__ void fill_bytes(signed char* in, std::size_t count) {
  const std::size_t i = blockIdx.x * std::size_t{256} + threadIdx.x;
  if (i < count) in[i] = element(i) % 128;
}

__global__ void copy(uint4* to, const uint4* from, std::size_t count) {
  const std::size_t i = blockIdx.x * std::size_t{256} + threadIdx.x;
  if (i < count) to[i] = from[i];
}

// Any but the identity.
std::vector<int> draw_axes(std::mt19937& random, int rank) {
  std::vector<int> axes;
  for (int axis = 0; axis < rank; ++axis) axes.insert(axes.begin() + random() % (axis + 1), axis);
  return std::ranges::is_sorted(axes) ? draw_axes(random, rank) : axes;
}

class Bench {
 public:
  Bench() {
    check(cudaMalloc(&in_, 2 * most_bytes));
    check(cudaMalloc(&out_, 2 * most_bytes));
    fill_bytes<<<2 * most_bytes / 256, 256>>>(reinterpret_cast<signed char*>(in_), 2 * most_bytes);
  }

  template <class T>
  Result run(std::mt19937& random, const char* type) {
    const std::vector<std::size_t> shape = draw_shape(random, sizeof(T));
    const std::vector<int> axes = draw_axes(random, shape.size());
    Axes source;
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
      const auto inner = shape.begin() + *axis + 1;
      source.strides[source.rank] = std::accumulate(inner, shape.end(), 1U, std::multiplies{});
      source.count *= source.sides[source.rank++] = shape[*axis];
    }

    Result result{type + (" " + joined(shape, "×")) + " axes " + joined(axes, ",")};
    const std::size_t vectors = ceil_div(source.count * sizeof(T), 16);
    result.ceiling_us = std::min(
        timer_.median_us([&] { copy<<<ceil_div(vectors, 256), 256>>>(out_, in_, vectors); }),
        timer_.median_us([&] { cudaMemcpyAsync(out_, in_, 16 * vectors, cudaMemcpyDefault); }));
    auto *const in = reinterpret_cast<T*>(in_), *const out = reinterpret_cast<T*>(out_);
    result.us = timer_.median_us([&] { check(kstudy::ops::permute(out, in, shape, axes)); });
    result.host_us = timer_.host_us;

    auto* const bytes = reinterpret_cast<signed char*>(out_);
    compare<<<ceil_div(source.count, 256), 256>>>(bytes, sizeof(T), source);
    exit_if_wrong(result);
    return result;
  }

 private:
  uint4 *in_, *out_;
  ColdTimer timer_;
};

}  // namespace

int main(int argc, char** argv) {
  Bench bench;
  const auto results = run_cases(argc, argv, [&](std::mt19937& random, int i) {
    return i % 5 == 0   ? bench.run<std::uint8_t>(random, "u8")
           : i % 5 == 1 ? bench.run<std::uint16_t>(random, "u16")
           : i % 5 == 2 ? bench.run<float>(random, "f32")
           : i % 5 == 3 ? bench.run<double>(random, "f64")
                        : bench.run<double2>(random, "c128");
  });

  std::puts("\n| type | worst | median |\n| --- | --- | --- |");
  for (int type = 0; type < 5; ++type) {
    std::vector<double> shares;
    for (std::size_t i = type; i < results.size(); i += 5) shares.push_back(results[i].share());
    std::ranges::sort(shares);
    const std::string name = results[type].name.substr(0, results[type].name.find(' '));
    std::printf("| %s | %.1f%% | %.1f%% |\n", name.c_str(), shares[0], shares[shares.size() / 2]);
  }
}
