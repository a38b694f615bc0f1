#include "harness/check/judge.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "harness/arrays/digest.hpp"
#include "harness/arrays/elements.hpp"

using namespace kstudy;

namespace {

constexpr std::byte poison{0xc7};

Array floats(const Shape& shape, const std::vector<float>& values) {
  Array array("f32", shape);
  std::ranges::copy(values, array.as<float>().begin());
  return array;
}

bool passes(float actual, double expected, double bound) {
  return judge("out", floats({}, {actual}), WithinBounds{{expected}, {bound}}, poison)
      .findings.empty();
}

}  // namespace

TEST_CASE("a wrong element is named by its coordinate, with both values") {
  const Judgement judgement = judge("out", floats({3, 2}, {1, 4, 2, 5, 9, 8}),
                                    ExactBits{floats({3, 2}, {1, 4, 2, 5, 3, 6})}, poison);
  REQUIRE(judgement.findings.size() == 1);
  CHECK(judgement.findings[0].kind == FindingKind::wrong_result);
  CHECK(judgement.findings[0].message == "out[2, 0]: expected 3, got 9; 2 of 6 elements wrong");
}

TEST_CASE("exact bits tell 0 from -0") {
  CHECK(
      judge("out", floats({1}, {0.0F}), ExactBits{floats({1}, {-0.0F})}, poison).findings.size() ==
      1);
}

TEST_CASE("an element that still holds poison is unwritten, not wrong") {
  Array actual = floats({2}, {1, 2});
  std::memset(&actual.as<float>()[1], 0xc7, sizeof(float));
  const Judgement judgement = judge("out", actual, ExactBits{floats({2}, {1, 2})}, poison);
  REQUIRE(judgement.findings.size() == 1);
  CHECK(judgement.findings[0].kind == FindingKind::unwritten_output);
}

TEST_CASE("wrong bytes that equal the poison by chance are not called unwritten") {
  Array actual("u8", {4096});
  Array expected("u8", {4096});
  fill_random(actual, 1);
  fill_random(expected, 2);
  REQUIRE(std::ranges::count(actual.bytes(), poison) > 0);
  const Judgement judgement = judge("out", actual, ExactBits{std::move(expected)}, poison);
  REQUIRE(judgement.findings.size() == 1);
  CHECK(judgement.findings[0].kind == FindingKind::wrong_result);
}

TEST_CASE("a bound admits a rounding error, and no NaN or infinity that was not expected") {
  CHECK(passes(1.25F, 1, 0.25));
  CHECK_FALSE(passes(1.5F, 1, 0.25));
  CHECK_FALSE(passes(NAN, 1, 1e300));
  CHECK_FALSE(passes(INFINITY, 1, INFINITY));
  CHECK_FALSE(passes(1, NAN, 1e300));
  CHECK_FALSE(passes(-INFINITY, INFINITY, INFINITY));
  CHECK(passes(NAN, NAN, 0));
  CHECK(passes(INFINITY, INFINITY, 0));
}

TEST_CASE("the measured error is the one nearest its bound") {
  const Judgement judgement =
      judge("out", floats({2}, {100.5F, 1.25F}), WithinBounds{{100, 1}, {10, 0.5}}, poison);
  CHECK(judgement.error.value_or(MeasuredError{}).absolute == 0.25);
  CHECK(judgement.error.value_or(MeasuredError{}).bound == 0.5);
}

TEST_CASE("the first miss is found across pieces of a large output") {
  Array actual("u8", {3 * piece_size});
  Array expected("u8", {3 * piece_size});
  std::ranges::fill(actual.bytes(), std::byte{1});
  std::ranges::fill(expected.bytes(), std::byte{1});
  actual.bytes()[piece_size + 5] = actual.bytes()[2 * piece_size] = std::byte{2};
  const Judgement judgement = judge("out", actual, ExactBits{std::move(expected)}, poison);
  REQUIRE(judgement.findings.size() == 1);
  CHECK(judgement.findings[0].message.starts_with("out[1048581]: expected 1, got 2; 2 of"));
}

TEST_CASE("a digest changes with any bit, with the order and with the length") {
  std::vector<std::byte> bytes(21);
  bytes[0] = std::byte{1};
  const std::uint64_t digest = host_digest(bytes);
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    std::vector<std::byte> changed = bytes;
    changed[bit / 8] ^= std::byte{1} << (bit % 8);
    CHECK(host_digest(changed) != digest);
  }
  CHECK(host_digest(std::span(bytes).first(20)) != digest);
  std::swap(bytes[0], bytes[8]);
  CHECK(host_digest(bytes) != digest);
}

TEST_CASE("NaN, infinity, denormals and -0 are special, and random inputs hold none") {
  for (const float special : {NAN, -INFINITY, 1e-40F, -0.0F}) {
    CHECK(has_special_floats(floats({2}, {1, special})));
  }
  CHECK_FALSE(has_special_floats(floats({3}, {0, 1.2e-38F, -3e38F})));
  Array halves("f16", {200000});
  fill_random(halves, 1);
  CHECK_FALSE(has_special_floats(halves));
}
