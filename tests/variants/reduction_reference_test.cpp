// The reduction study's inputs and its rule for "right", on their own.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "variants/reduction/inputs.hpp"
#include "variants/reduction/reference.hpp"

namespace kstudy {
namespace {

struct Answer {
  double value;
  double bound;
};

Answer answer_for(const Case& c, const Array& in) {
  const auto within = std::get<WithinBounds>(reduction_reference::reference(c, {&in, 1}));
  return {within.values.at(0), within.bounds.at(0)};
}

Array generated(const Case& c, std::uint64_t seed = 1) {
  Array in(c.dtype, c.shape);
  reduction_inputs::fill(c, 0, seed, in);
  return in;
}

Answer answer_for_file(const char* dtype, const char* op, const std::vector<double>& values) {
  Array in(dtype, {values.size()});
  fill_with(in, [&](std::size_t i) { return values[i]; });
  return answer_for({in.shape(), dtype, op, "file"}, in);
}

TEST_CASE("the bound on a random sum admits a serial sum, and not one that is 0.1% off") {
  for (const std::uint64_t count : {100, 4099, 3000017}) {
    const Case c{{count}, "f32", "sum"};
    const Array in = generated(c);
    const Answer answer = answer_for(c, in);
    const float serial = std::accumulate(in.as<float>().begin(), in.as<float>().end(), 0.0F);
    CHECK(std::abs(serial - answer.value) <= answer.bound);
    CHECK(answer.bound < 0.001 * answer.value);
  }
}

TEST_CASE("the bound on a sum stops growing with the count") {
  CHECK(reduction_reference::sum_error_factor(std::size_t{1} << 40) * 0x1p-24 < 0.0003);
}

TEST_CASE("exact inputs have no zero, no error bound, and sum the same in floats") {
  const Case c{{piece_size + 3}, "f32", "sum", "exact"};
  const Array in = generated(c);
  const std::span<const float> values = in.as<float>();
  const Answer answer = answer_for(c, in);
  CHECK(std::ranges::count(values, 0.0F) == 0);
  CHECK(answer.bound == 0);
  CHECK(answer.value == std::accumulate(values.begin(), values.end(), 0.0F));
}

TEST_CASE("whole numbers must sum exactly only while every partial sum fits") {
  CHECK(answer_for_file("f32", "sum", {0x1p24 - 1, 1}).bound == 0);
  CHECK(answer_for_file("f32", "sum", {0x1p24, 1}).bound > 0);
  CHECK(answer_for_file("f32", "sum", {0.1, 1}).bound > 0);
  CHECK(answer_for_file("f64", "sum", {0x1p24, 1}).bound == 0);
}

TEST_CASE("the reference sum is more precise than the type") {
  CHECK(answer_for_file("f32", "sum", {0x1p30, 1, -0x1p30}).value == 1);
  CHECK(answer_for_file("f64", "sum", {0x1p60, 1, -0x1p60}).value == 1);
}

TEST_CASE("a sum overflows in the output's type, and opposite infinities give NaN") {
  CHECK(answer_for_file("f32", "sum", {-3e38, -3e38}).value == -INFINITY);
  CHECK(answer_for_file("f16", "sum", {60000, 60000}).value == 120000);
  CHECK(std::isnan(answer_for_file("f32", "sum", {INFINITY, -INFINITY}).value));
}

TEST_CASE("a NaN wins min and max from any piece of a long input") {
  for (const char* op : {"min", "max"}) {
    for (const char* values : {"nan_first", "nan_last"}) {
      const Case c{{piece_size + 1}, "f32", op, values};
      CHECK(std::isnan(answer_for(c, generated(c)).value));
    }
  }
}

TEST_CASE("a random maximum is held by one element, and changes with the seed") {
  const Case c{{20000}, "f16", "max"};
  const Array in = generated(c);
  const double greatest = answer_for(c, in).value;
  std::size_t holders = 0;
  for (std::size_t i = 0; i < in.size(); ++i) holders += in.get(i) == greatest;
  CHECK(holders == 1);
  CHECK(answer_for(c, generated(c, 2)).value != greatest);
}

}  // namespace
}  // namespace kstudy
