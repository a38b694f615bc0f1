// The host side of the softmax study: its cases, its inputs and its rule for "right".
#include <kstudy/study.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace {

using kstudy::Access;
using kstudy::Array;
using kstudy::Case;

std::vector<kstudy::Operand> operands(const Case& c) {
  return {{"in", Access::input, "f32", c.shape}, {"out", Access::output, "f32", c.shape}};
}

// exp overflows on `large` values, unless a kernel first subtracts the row's maximum. A `masked`
// row starts with -infinity, as under an attention mask: a running maximum then subtracts it from
// itself.
void fill(const Case& c, std::size_t /*operand*/, std::uint64_t seed, Array& in) {
  const double middle = c.values == "large" ? 1000 : 0;
  const std::size_t masked_cols = c.values == "masked" ? c.shape[1] * 3 / 4 : 0;
  kstudy::fill_with(in, [&](std::size_t i) {
    if (i % c.shape[1] < masked_cols) return -std::numeric_limits<double>::infinity();
    return middle + kstudy::random_between(seed, i, -4, 4);
  });
}

kstudy::Expected reference(const Case& c, std::span<const Array> inputs) {
  using Limits = std::numeric_limits<float>;
  const std::size_t cols = c.shape[1];
  const std::span<const float> in = inputs[0].as<float>();

  kstudy::WithinBounds expected;
  for (std::size_t start = 0; start < in.size(); start += cols) {
    const std::span<const float> row = in.subspan(start, cols);
    const double largest = std::ranges::max(row);
    double total = 0;
    for (const float x : row) total += std::exp(x - largest);
    for (const float x : row) {
      // Roundings: a few in exp and the division, about sqrt(cols) in the sum, and the one in
      // x - largest, which exp magnifies by that difference. Below Limits::min(), floats give out.
      const double roundings = 8 + std::sqrt(cols) + std::min(largest - x, 128.0);
      const double value = std::exp(x - largest) / total;
      expected.values.push_back(value);
      expected.bounds.push_back(roundings * Limits::epsilon() * value + Limits::min());
    }
  }
  return expected;
}

kstudy::Study make_study() {
  return {
      .name = "softmax",
      .description = "The softmax of each row",
      .rank = 2,
      .values = {"random", "large", "masked"},
      .suites = {.quick = {{.shape = {3, 33}},
                           {.shape = {5, 7}, .values = "large"},
                           {.shape = {64, 256}}},
                 .timed = {{.shape = {8192, 1024}}},
                 .check = {{.shape = {0, 8}},
                           {.shape = {8, 0}},
                           {.shape = {1, 1}},
                           {.shape = {257, 3}},
                           {.shape = {3, 2}, .values = "masked"},
                           {.shape = {2, 1031}, .values = "masked"},
                           {.shape = {2, 1031}, .offset = 1}}},
      .operands = operands,
      .fill = fill,
      .reference = reference,
  };
}

}  // namespace

KSTUDY_STUDY(make_study());
