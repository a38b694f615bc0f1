// The host side of the layer_norm study: three outputs, named operands and a parameter.
#include <kstudy/study.hpp>

#include <cmath>
#include <cstdlib>
#include <stdexcept>

namespace {

using kstudy::Access;
using kstudy::Array;
using kstudy::Case;

std::vector<kstudy::Operand> operands(const Case& c) {
  const kstudy::Shape rows{c.shape[0]};
  const kstudy::Shape cols{c.shape[1]};
  return {{"x", Access::input, "f32", c.shape},
          {"weight", Access::input, "f32", cols},
          {"bias", Access::input, "f32", cols},
          {"eps", Access::input, "f32", {}, kstudy::Placement::parameter},
          {"y", Access::output, "f32", c.shape},
          {"mean", Access::output, "f32", rows},
          {"rstd", Access::output, "f32", rows}};
}

void normalize(Case& c) {
  const std::string& eps = c.params.try_emplace("eps", "1e-5").first->second;
  char* end = nullptr;
  if (!(std::strtod(eps.c_str(), &end) > 0) || *end != '\0') {
    throw std::invalid_argument("eps needs a number above 0, not '" + eps + "'");
  }
}

void fill(const Case& c, std::size_t operand, std::uint64_t seed, Array& array) {
  if (operands(c)[operand].name == "eps") {
    array.set(0, std::stod(c.params.at("eps")));
  } else {
    kstudy::fill_random(array, seed);
  }
}

kstudy::Outputs references(const Case& c, const kstudy::Inputs& inputs) {
  const std::size_t rows = c.shape[0];
  const std::size_t cols = c.shape[1];
  const Array& x = inputs["x"];
  const Array& weight = inputs["weight"];
  const Array& bias = inputs["bias"];
  Array y("f64", c.shape);
  Array mean("f64", {rows});
  Array rstd("f64", {rows});
  for (std::size_t row = 0; row < rows; ++row) {
    const auto at = [&](std::size_t col) { return x.get(row * cols + col); };
    double centre = 0;
    for (std::size_t col = 0; col < cols; ++col) centre += at(col) / cols;
    double variance = 0;
    for (std::size_t col = 0; col < cols; ++col) variance += std::pow(at(col) - centre, 2) / cols;
    const double scale = 1 / std::sqrt(variance + inputs["eps"].get(0));
    for (std::size_t col = 0; col < cols; ++col) {
      y.set(row * cols + col, (at(col) - centre) * scale * weight.get(col) + bias.get(col));
    }
    mean.set(row, centre);
    rstd.set(row, scale);
  }

  kstudy::Outputs outputs;
  outputs["y"] = kstudy::Close{std::move(y)};
  outputs["mean"] = kstudy::Close{std::move(mean)};
  outputs["rstd"] = kstudy::Close{std::move(rstd)};
  return outputs;
}

kstudy::Study make_study() {
  return {
      .name = "layer_norm",
      .description = "The layer norm of each row, with its mean and deviation",
      .baseline = "block_per_row",
      .rank = 2,
      .ceiling = kstudy::Ceiling::read_and_write,
      .suites = {.quick = {{.shape = {3, 33}, .offset = 1}, {.shape = {16, 1024}}},
                 .timed = {{.shape = {8192, 1024}}},
                 .check = {{.shape = {0, 8}},
                           {.shape = {1, 1}},
                           {.shape = {2, 1031}, .stagger = 1},
                           {.shape = {5, 64}, .params = {{"eps", "0.5"}}}}},
      .operands = operands,
      .fill = fill,
      .skip_reason =
          [](const Case& c) { return c.shape[1] == 0 ? "an empty row has no mean" : ""; },
      .params = {{"eps", "What is added to the variance (1e-5)"}},
      .normalize = normalize,
      .references = references,
  };
}

}  // namespace

KSTUDY_STUDY(make_study());
