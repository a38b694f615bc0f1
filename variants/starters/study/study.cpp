// The host side of the starter study: its cases, its operands and its rule for "right".
#include <kstudy/study.hpp>

namespace {

using kstudy::Access;
using kstudy::Array;
using kstudy::Case;

std::vector<kstudy::Operand> operands(const Case& c) {
  return {{"a", Access::input, c.dtype, c.shape},
          {"b", Access::input, c.dtype, c.shape},
          {"sum", Access::output, c.dtype, c.shape},
          {"product", Access::output, c.dtype, c.shape}};
}

// In double precision, and with no code in common with the kernels.
kstudy::Outputs references(const Case& c, const kstudy::Inputs& inputs) {
  const Array& a = inputs["a"];
  const Array& b = inputs["b"];
  Array sum("f64", c.shape);
  Array product("f64", c.shape);
  kstudy::fill_with(sum, [&](std::size_t i) { return a.get(i) + b.get(i); });
  kstudy::fill_with(product, [&](std::size_t i) { return a.get(i) * b.get(i); });

  kstudy::Outputs outputs;
  outputs["sum"] = kstudy::Close{std::move(sum)};  // with the usual tolerance of its type
  outputs["product"] = kstudy::Close{.values = std::move(product), .rtol = 1e-6, .atol = 0};
  return outputs;
}

kstudy::Study make_study() {
  return {
      .name = "starter",
      .description = "The sums and the products of two arrays",
      .rank = 1,
      .dtypes = {"f32"},
      .ceiling = kstudy::Ceiling::read_and_write,
      .suites = {.quick = {{.shape = {1031}, .offset = 1}, {.shape = {65536}}},
                 .timed = {{.shape = {1 << 24}}},
                 .check = {{.shape = {0}}, {.shape = {1}}, {.shape = {257}, .stagger = 1}}},
      .operands = operands,
      .references = references,
  };
}

}  // namespace

KSTUDY_STUDY(make_study());
