#include "harness/check/tolerance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/arrays/element_types.hpp"

namespace kstudy {
namespace {

bool is_nan(Number x) { return std::isnan(x.real()) || std::isnan(x.imag()); }
bool is_finite(Number x) { return std::isfinite(x.real()) && std::isfinite(x.imag()); }

// To two digits, and strictly above, so that the printed number really passes.
double rounded_up(double value) {
  const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  return (std::floor(value / unit * (1 + 1e-9)) + 1) * unit;
}

}  // namespace

Number number_at(const Array& array, std::size_t index) {
  if (array.dtype().kind != 'c') return array.get(index);
  if (array.dtype().size == 8) return array.as<std::complex<float>>()[index];
  return array.as<Number>()[index];
}

bool is_within(Number actual, Number expected, double bound) {
  if (is_nan(expected)) return is_nan(actual);
  if (!is_finite(expected) || !is_finite(actual)) return actual == expected;
  return std::abs(actual - expected) <= bound;
}

// The 16-bit types get two units in their last place. The wider ones must also leave room for sums
// that are added in another order.
Tolerance::Tolerance(const Close& rule, const Dtype& output) {
  if (is_integer(output)) return;
  const std::size_t size = output.size / parts_of(output);
  const double usual = output.name == "bf16" ? 1.6e-2 : size == 2 ? 2e-3 : size == 4 ? 1e-4 : 1e-9;
  rtol = rule.rtol.value_or(usual);
  atol = rule.atol.value_or(size == 8 ? 1e-12 : 1e-5);
}

std::string Tolerance::text() const { return fmt::format("rtol {} and atol {}", rtol, atol); }

bool Tolerance::passes_zeros(const Array& expected) const {
  bool any_other = false;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Number value = number_at(expected, i);
    if (!is_within(0, value, bound(value))) return false;
    any_other |= value != Number{};
  }
  return any_other;
}

std::string Tolerance::advice(const Array& actual, const Array& expected) const {
  Tolerance least = *this;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Number got = number_at(actual, i);
    const Number value = number_at(expected, i);
    if (is_within(got, value, bound(value))) continue;
    const double error = std::abs(got - value);
    if (!std::isfinite(error)) return "no tolerance would pass, as a NaN or an infinity differs";
    least.rtol = std::max(least.rtol, (error - atol) / std::abs(value));
    least.atol = std::max(least.atol, error - rtol * std::abs(value));
  }
  const std::string absolute = fmt::format("with atol {:.2g}", rounded_up(least.atol));
  if (!std::isfinite(least.rtol)) return "it would pass " + absolute;
  return fmt::format("it would pass with rtol {:.2g}, or {}", rounded_up(least.rtol), absolute);
}

}  // namespace kstudy
