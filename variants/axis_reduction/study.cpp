// The axis_reduction study's cases. Its inputs are the reduction study's, and reference.hpp says
// what is right.
#include <kstudy/study.hpp>

#include <stdexcept>

#include "../reduction/inputs.hpp"
#include "reference.hpp"

namespace kstudy {
namespace {

using reduction_inputs::dtypes;
const std::vector<std::string> operations{"sum", "min", "max", "argmin", "argmax"};

Case make_case(Shape shape, const std::string& axes, const std::string& dtype = "f32",
               const std::string& op = "sum", const std::string& values = "random",
               std::uint64_t offset = 0) {
  return {.shape = std::move(shape),
          .dtype = dtype,
          .op = op,
          .values = values,
          .offset = offset,
          .stagger = offset == 0 ? 0U : 2U,
          .params = {{"axes", axes}}};
}

std::vector<Case> check_cases() {
  std::vector<Case> cases{make_case({3, 0}, "1", "f32", "max"),
                          make_case({0, 3}, "1", "f32", "argmax")};
  const std::vector<std::pair<Shape, const char*>> shapes{
      // Sides of 0 and 1, and no term but one.
      {{0, 5}, "1"},
      {{5, 0}, "1"},
      {{3, 0, 2}, "0,1"},
      {{1}, "0"},
      {{37, 1}, "1"},
      {{1, 37}, "0"},
      {{1, 67, 1}, "1"},
      // Rows and columns around a wave and a block, and primes.
      {{67, 2}, "1"},
      {{1031, 3}, "1"},
      {{9, 31}, "1"},
      {{300, 32}, "1"},
      {{9, 33}, "1"},
      {{5, 64}, "1"},
      {{3, 257}, "1"},
      {{2, 1031}, "0"},
      {{33, 257}, "0"},
      {{1031, 3}, "0"},
      {{64, 256}, "0"},
      {{7, 37, 11}, "1"},
      // Axes that can be merged, all axes, and axes by turns.
      {{5, 6, 7, 8}, "2,3"},
      {{5, 6, 7, 8}, "0,1"},
      {{5, 6, 1, 7, 8}, "1,3"},
      {{5, 6, 7}, "0,1,2"},
      {{7, 5, 6, 6}, "0,2,3"},
      {{3, 5, 7, 11, 13}, "0,2,4"},
      {{3, 5, 7, 11, 13}, "1,3"},
      {Shape(12, 2), "0,2,4,6,8,10"},
      // Few outputs of many terms, which blocks must share.
      {{2, 20011}, "1"},
      {{13001, 3}, "0"},
      {{131, 300}, "0"},
      // Many outputs of many terms, with a ragged last group.
      {{331, 301}, "0"},
      {{200, 1031}, "0"}};
  for (const auto& [shape, axes] : shapes) {
    cases.push_back(make_case(shape, axes, "f32", "sum", "exact"));
  }
  cases.push_back(make_case({1031, 1033}, "1", "f32", "sum", "exact", 1));  // past 2^20
  cases.push_back(make_case({3, 9001}, "1", "f32", "argmax", "exact", 1));
  cases.push_back(make_case({3, 20011}, "1", "f16", "argmax", "exact", 1));
  cases.push_back(make_case({8200, 7}, "0", "f32", "argmax", "exact"));
  for (const std::size_t outputs : {9001, 20011}) {  // several for each thread
    cases.push_back(make_case({2, outputs}, "0", "f16", "max", "random", 1));
  }
  cases.push_back(make_case({7001, 5}, "0", "f32", "argmin", "many_nans"));
  cases.push_back(make_case({67, 64}, "1", "f32", "argmax", "exact"));
  cases.push_back(make_case({1301}, "0", "f32", "argmin"));
  cases.push_back(make_case({3, 301}, "1", "f32", "max", "negative_zero"));
  cases.push_back(make_case({301, 3}, "0", "f16", "sum", "large"));

  for (const std::string& dtype : dtypes) {
    cases.push_back(make_case({19, 5, 23}, "0,2", dtype, "sum", "exact", 1));
    cases.push_back(make_case({11, 67}, "1", dtype, "min", "positive", 3));
    cases.push_back(make_case({67, 11}, "0", dtype, "max", "negative"));
    cases.push_back(make_case({3, 41, 5}, "1", dtype, "argmin", "exact"));  // ties
    cases.push_back(make_case({5, 131}, "1", dtype, "argmax", "random", 1));
    cases.push_back(make_case({7, 97}, "1", dtype, "argmax", "exact", 2));  // ties across lanes
    if (!reduction_inputs::is_float(dtype)) continue;
    cases.push_back(make_case({13, 131}, "1", dtype, "argmax", "many_nans"));
    cases.push_back(make_case({131, 13}, "0", dtype, "min", "many_nans"));
    cases.push_back(make_case({3, 67}, "1", dtype, "argmax", "infinite"));
    cases.push_back(make_case({3, 67}, "1", dtype, "sum", "denormal"));
  }
  return cases;
}

std::vector<Case> gpu_check_cases() {
  // These two have more outputs than a grid of 65,535 blocks covers.
  std::vector<Case> cases{make_case({17000003, 2}, "1", "f32", "sum", "exact"),
                          make_case({2, 17000003}, "0", "f16", "argmax", "exact", 1)};
  // And these more than a grid of a thousand blocks has threads.
  cases.push_back(make_case({300007, 3}, "1", "f32", "sum", "exact"));
  cases.push_back(make_case({3, 300007}, "0", "f32", "max"));
  for (const std::string& dtype : dtypes) {
    cases.push_back(make_case({4099, 2053}, "0", dtype, "sum", "exact", 1));
    cases.push_back(make_case({37, 229003}, "1", dtype, "argmax"));
    cases.push_back(make_case({67, 31, 13, 11, 29}, "0,2,4", dtype, "min"));
  }
  return cases;
}

std::vector<Case> speed_cases() {
  return {make_case({65536, 1024}, "1"),
          make_case({32768, 4096}, "1", "bf16"),
          make_case({1024, 50257}, "1", "f32", "max"),       // a vocabulary
          make_case({1024, 128256}, "1", "bf16", "argmax"),  // likewise
          make_case({8388608, 8}, "1"),
          make_case({16777216, 3}, "1"),
          make_case({32, 2097152}, "1"),
          make_case({65536, 1024}, "0"),  // a bias gradient
          make_case({16777216, 3}, "0"),
          make_case({8, 8388608}, "0"),
          make_case({8191, 8193}, "0"),
          make_case({256, 512, 512}, "1"),
          make_case({512, 64, 56, 56}, "0,2,3", "f16"),  // batch norm, NCHW
          make_case({512, 56, 56, 64}, "0,1,2", "f16"),  // and NHWC
          make_case({1024, 2048, 7, 7}, "2,3", "f16")};  // global pooling
}

// Spells the axes rising from 0.
void normalize(Case& c) {
  const auto rank = std::ssize(c.shape);
  const auto refuse = [](const std::string& why) { throw std::invalid_argument(why); };
  if (rank < 1 || rank > 32) {
    refuse("axis_reduction takes 1 to 32 dimensions, not " + std::to_string(rank));
  }
  std::vector<std::int64_t> axes = parse_integers("axes", c.params["axes"]);
  if (axes.empty()) refuse("axis_reduction needs the axes to reduce, such as --param axes=0,2");
  for (std::int64_t& axis : axes) {
    if (axis < -rank || axis >= rank) {
      refuse("axis " + std::to_string(axis) + " is out of range: " + shape_text(c.shape) +
             " has axes 0 to " + std::to_string(rank - 1));
    }
    if (axis < 0) axis += rank;
  }
  std::ranges::sort(axes);
  if (const auto twice = std::ranges::adjacent_find(axes); twice != axes.end()) {
    refuse("axis " + std::to_string(*twice) + " is repeated in axes=" + c.params["axes"]);
  }
  if (c.op.starts_with("arg") && axes.size() != 1) {
    refuse(c.op + " takes one axis, not axes=" + c.params["axes"]);
  }
  std::string& text = c.params["axes"] = "";
  for (const std::int64_t axis : axes) text += (text.empty() ? "" : ",") + std::to_string(axis);
}

// The sides of the reduced axes, or of the others.
Shape sides(const Case& c, bool reduced) {
  const std::vector<std::int64_t> axes = parse_integers("axes", c.params.at("axes"));
  Shape some;
  for (std::int64_t axis = 0; axis < std::ssize(c.shape); ++axis) {
    if (std::ranges::count(axes, axis) == (reduced ? 1 : 0)) some.push_back(c.shape[axis]);
  }
  return some;
}

std::vector<Operand> operands(const Case& c) {
  return {{"in", Access::input, c.dtype, c.shape},
          {"out", Access::output, reduction_inputs::result_dtype(c), sides(c, false)}};
}

// One winner for the whole array would leave the other outputs with ties, which hide a lost term.
// Under a long tail, each output's extreme is far from its next.
void fill(const Case& c, std::size_t operand, std::uint64_t seed, Array& in) {
  if (c.values != "random" || c.op == "sum" || !reduction_inputs::is_float(c.dtype)) {
    return reduction_inputs::fill(c, operand, seed, in);
  }
  fill_with(in, [=](std::size_t i) {
    return std::clamp(0.01 / random_between(seed, i, -1, 1), -6e4, 6e4);
  });
}

Study make_study() {
  return {
      .name = "axis_reduction",
      .description = "The sum, minimum, maximum or index of either, along some axes of an array",
      .rank = any_rank,
      .dtypes = dtypes,
      .ops = operations,
      .values = reduction_inputs::kinds,
      .ceiling = Ceiling::read_and_write,
      .suites = {.quick = {make_case({7, 5, 37}, "0,2", "f32", "sum", "exact", 1),
                           make_case({131, 33}, "0", "i32", "max"),
                           make_case({9, 257}, "1", "bf16", "argmax", "many_nans"),
                           make_case({256, 256}, "1")},
                 .timed = {make_case({65536, 1024}, "1"), make_case({65536, 1024}, "0")},
                 .check = check_cases(),
                 .gpu_check = gpu_check_cases(),
                 .speed = speed_cases(),
                 .huge = {make_case({65537, 65539}, "1", "f16", "argmax"),
                          make_case({1031, 4099, 1021}, "0,2", "f16", "sum", "exact")}},
      .operands = operands,
      .fill = fill,
      .reference =
          [](const Case& c, std::span<const Array> inputs) {
            return axis_reference::reference(c, inputs[0], operands(c)[1]);
          },
      .skip_reason =
          [](const Case& c) {
            return reduction_inputs::skip_reason(c, element_count(sides(c, true)));
          },
      .params = {{"axes", "those that are reduced, such as 0,2; negative ones count from the end"}},
      .normalize = normalize,
      .last_values = reduction_inputs::last_values,
  };
}

KSTUDY_STUDY(make_study());

}  // namespace
}  // namespace kstudy
