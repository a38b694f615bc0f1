// The saxpy study: its cases, its inputs, and a bound that admits a fused multiply-add.
#include <kstudy/study.hpp>

#include <cmath>
#include <limits>

namespace kstudy {
namespace {

enum Number : std::size_t { a_operand, x_operand, y_operand };

std::vector<Operand> operands(const Case& c) {
  return {{"a", Access::input, c.dtype, {1}, Placement::parameter},
          {"x", Access::input, c.dtype, c.shape},
          {"y", Access::in_place, c.dtype, c.shape}};
}

void fill(const Case& c, std::size_t operand, std::uint64_t seed, Array& array) {
  if (c.values == "ramp") {
    fill_with(array, [=](std::size_t i) {
      return operand == a_operand ? 2 : operand == x_operand ? static_cast<double>(i + 1) : 1;
    });
  } else if (c.values == "exact") {
    fill_with(array, [=](std::size_t i) { return std::floor(random_between(seed, i, 2, 2000)); });
  } else if (operand == a_operand) {
    array.set(0, random_between(seed, 0, 1.5, 2.5));  // clear of 0 and 1, which would hide a fault
  } else {
    fill_random(array, seed);
  }
}

// Whole numbers this small leave nothing to round.
template <class T>
Expected exact_reference(const Case& c, std::span<const Array> inputs) {
  const T a = inputs[a_operand].as<T>()[0];
  const std::span<const T> x = inputs[x_operand].as<T>();
  const std::span<const T> y = inputs[y_operand].as<T>();
  Array expected(c.dtype, c.shape);
  const std::span<T> results = expected.as<T>();
  for_each_piece(results.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) results[i] = a * x[i] + y[i];
  });
  return ExactBits{std::move(expected)};
}

// Allows one rounding of the product and one of the sum, each by at most a unit in the last place.
template <class T, class Wide>
Expected rounded_reference(std::span<const Array> inputs) {
  using Limits = std::numeric_limits<T>;
  const Wide a = inputs[a_operand].as<T>()[0];
  const std::span<const T> x = inputs[x_operand].as<T>();
  const std::span<const T> y = inputs[y_operand].as<T>();
  WithinBounds expected{std::vector<double>(y.size()), std::vector<double>(y.size())};
  for_each_piece(y.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Wide product = a * x[i];
      const Wide sum = product + y[i];
      const auto rounded = static_cast<T>(sum);
      expected.values[i] = std::isinf(rounded) ? rounded : static_cast<double>(sum);
      expected.bounds[i] = static_cast<double>(Limits::epsilon() *
                                               (std::abs(product) + std::abs(sum) + Limits::min()));
    }
  });
  return expected;
}

Expected reference(const Case& c, std::span<const Array> inputs) {
  if (c.values == "exact") {
    return c.dtype == "f32" ? exact_reference<float>(c, inputs)
                            : exact_reference<double>(c, inputs);
  }
  return c.dtype == "f32" ? rounded_reference<float, double>(inputs)
                          : rounded_reference<double, long double>(inputs);
}

std::vector<Case> check_cases() {
  std::vector<Case> cases;
  for (const std::uint64_t count : {0, 1, 3, 5, 255, 256, 257, 997, 1023, 1024, 1025, 65537}) {
    cases.push_back({.shape = {count}});
  }
  for (const char* dtype : {"f32", "f64"}) {
    for (const std::uint64_t offset : {0, 1, 2, 3}) {
      cases.push_back({.shape = {2}, .dtype = dtype, .offset = offset});
      cases.push_back({.shape = {2054}, .dtype = dtype, .values = "exact", .offset = offset});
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
      .name = "saxpy",
      .description = "y = a * x + y, in place",
      .dtypes = {"f32", "f64"},
      .values = {"random", "exact", "ramp"},
      .suites = {.quick = {{.shape = {1000}, .values = "ramp"},
                           {.shape = {1031}, .dtype = "f64", .offset = 1},
                           {.shape = {65536}}},
                 .timed = {large},
                 .check = check_cases(),
                 .gpu_check = {{.shape = {5000011}, .offset = 1},
                               {.shape = {5000011}, .dtype = "f64"}},
                 .speed = {{.shape = {1 << 20}}, large, {.shape = {1 << 25}, .dtype = "f64"}},
                 .huge = {{.shape = {(std::uint64_t{1} << 31) + 11}, .values = "exact"},
                          {.shape = {(std::uint64_t{1} << 32) + 15}, .values = "exact"}}},
      .operands = operands,
      .fill = fill,
      .reference = reference,
  };
}

KSTUDY_STUDY(make_study());

}  // namespace
}  // namespace kstudy
