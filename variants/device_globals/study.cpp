// The device_globals study. `g` and `table` change with the seed, so a variant that sets them only
// once fails its second input.
#include <kstudy/study.hpp>

#include <cmath>
#include <limits>

namespace kstudy {
namespace {

constexpr std::size_t table_size = 16;
enum Number : std::size_t { in_operand, out_operand, g_operand, table_operand };

std::vector<Operand> operands(const Case& c) {
  return {{"in", Access::input, "f32", c.shape},
          {"out", Access::output, "f32", c.shape},
          {"g", Access::input, "f32", {1}, Placement::parameter},
          {"table", Access::input, "f32", {table_size}, Placement::parameter}};
}

// Both kinds are whole numbers below 2^22, so three of them add exactly in any order.
void fill(const Case& c, std::size_t operand, std::uint64_t seed, Array& array) {
  const bool ramp = c.values == "ramp";
  fill_with(array, [=](std::size_t i) -> double {
    if (!ramp) return std::floor(random_between(seed, i, 1, 1 << 22));
    if (operand == g_operand) return 42;
    return static_cast<double>(operand == table_operand ? 1000 * i : i % (1 << 22) + 1);
  });
}

Expected reference(const Case& c, std::span<const Array> inputs) {
  const std::span<const float> in = inputs[in_operand].as<float>();
  const double g = inputs[g_operand].get(0);
  const std::span<const float> table = inputs[table_operand].as<float>();

  if (c.values == "random" || c.values == "ramp") {
    Array expected("f32", c.shape);
    const std::span<float> out = expected.as<float>();
    for_each_piece(in.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) out[i] = g + in[i] + table[i % table_size];
    });
    return ExactBits{std::move(expected)};
  }

  // A user's values round twice, in an order that the variant may choose.
  constexpr double epsilon = std::numeric_limits<float>::epsilon();
  WithinBounds expected;
  for (std::size_t i = 0; i < in.size(); ++i) {
    const double added = g + table[i % table_size];
    expected.values.push_back(in[i] + added);
    expected.bounds.push_back(epsilon * (std::abs(in[i]) + added));
  }
  return expected;
}

std::vector<Case> check_cases() {
  std::vector<Case> cases{{.shape = {521}, .offset = 3},
                          {.shape = {521}, .offset = 1, .stagger = 2}};
  for (const std::uint64_t count : {0, 1, 15, 16, 17, 255, 256, 257, 65537, (1 << 20) + 259}) {
    cases.push_back({.shape = {count}});
  }
  return cases;
}

Study make_study() {
  const std::vector<Case> timed{{.shape = {1 << 16}}, {.shape = {1 << 24}}};
  return {
      .name = "device_globals",
      .description = "out[i] = in[i] + g + table[i % 16], with g and table set by the host",
      .baseline = "symbol_address",
      .values = {"random", "ramp"},
      .suites = {.quick = {{.shape = {64}, .values = "ramp"},
                           {.shape = {1031}, .offset = 1},
                           {.shape = {16384}}},
                 .timed = timed,
                 .check = check_cases(),
                 .gpu_check = {{.shape = {(1 << 24) + 1}}},  // more than 65,535 blocks cover
                 .speed = timed,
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
