// The vector_add study. One IEEE addition has one right answer, so no error is allowed.
#include <kstudy/study.hpp>

#include <atomic>
#include <cmath>

namespace kstudy {
namespace {

enum Number : std::size_t { a_operand, b_operand };

std::vector<Operand> operands(const Case& c) {
  return {{"a", Access::in_place, c.dtype, c.shape}, {"b", Access::input, c.dtype, c.shape}};
}

void fill(const Case& c, std::size_t operand, std::uint64_t seed, Array& array) {
  if (c.values != "ramp") return fill_random(array, seed);
  fill_with(array, [&](std::size_t i) {
    return static_cast<double>(operand == a_operand ? i + 1 : array.size() - i);
  });
}

template <class T>
Expected add(const Case& c, std::span<const T> a, std::span<const T> b) {
  Array expected(c.dtype, c.shape);
  const std::span<T> sums = expected.as<T>();
  std::atomic<bool> has_nan = false;
  for_each_piece(sums.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      sums[i] = a[i] + b[i];
      if (std::isnan(sums[i])) has_nan = true;
    }
  });
  // Processors disagree on the bits of a NaN, so then the comparison is by value.
  if (has_nan) return WithinBounds{{sums.begin(), sums.end()}, std::vector<double>(sums.size())};
  return ExactBits{std::move(expected)};
}

Expected reference(const Case& c, std::span<const Array> inputs) {
  const Array& a = inputs[a_operand];
  const Array& b = inputs[b_operand];
  return c.dtype == "f32" ? add(c, a.as<float>(), b.as<float>())
                          : add(c, a.as<double>(), b.as<double>());
}

const Case million{.shape = {1 << 20}, .values = "ramp"};

std::vector<Case> check_cases() {
  std::vector<Case> cases;
  for (const std::uint64_t count : {0, 1, 3, 5, 255, 256, 257, 997, 1023, 1024, 1025, 65537}) {
    cases.push_back({.shape = {count}});
  }
  for (const char* dtype : {"f32", "f64"}) {
    for (const std::uint64_t offset : {0, 1, 2, 3}) {
      cases.push_back({.shape = {2}, .dtype = dtype, .offset = offset});
      cases.push_back({.shape = {2054}, .dtype = dtype, .offset = offset});
    }
    for (const std::uint64_t stagger : {1, 2}) {
      cases.push_back({.shape = {2054}, .dtype = dtype, .offset = 1, .stagger = stagger});
    }
  }
  cases.push_back({.shape = {(1 << 20) + 259}});  // more than a capped grid covers in one turn
  return cases;
}

Study make_study() {
  const Case large{.shape = {1 << 26}};
  return {
      .name = "vector_add",
      .description = "a += b, in place",
      .dtypes = {"f32", "f64"},
      .values = {"random", "ramp"},
      .suites = {.quick = {{.shape = {1000}, .values = "ramp"},
                           {.shape = {1031}, .dtype = "f64", .offset = 1},
                           {.shape = {65536}}},
                 .timed = {million, large},
                 .check = check_cases(),
                 .gpu_check = {{.shape = {5000011}, .offset = 1},
                               {.shape = {5000011}, .dtype = "f64"}},
                 .speed = {million, large, {.shape = {1 << 25}, .dtype = "f64"}},
                 .huge = {{.shape = {(std::uint64_t{1} << 31) + 11}},
                          {.shape = {(std::uint64_t{1} << 32) + 15}}}},
      .operands = operands,
      .fill = fill,
      .reference = reference,
  };
}

KSTUDY_STUDY(make_study());

}  // namespace
}  // namespace kstudy
