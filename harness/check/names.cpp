#include "harness/check/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <optional>
#include <stdexcept>

#include "base/user_error.hpp"
#include "harness/arrays/element_types.hpp"
#include "harness/arrays/elements.hpp"
#include "harness/flags/unknown_name.hpp"

namespace kstudy {
namespace {

std::optional<std::vector<std::int64_t>> integers_in(std::string text) {
  std::vector<std::int64_t> integers;
  for (std::size_t comma = 0; (comma = text.find(", ", comma)) != std::string::npos;) {
    text.erase(comma + 1, 1);
  }
  for (std::size_t start = 0; !text.empty() && start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const auto read = std::from_chars(&text[start], &text[end], integers.emplace_back());
    if (read.ec != std::errc{} || read.ptr != &text[end]) return std::nullopt;
    start = end + 1;
  }
  return integers;
}

std::size_t number_of(std::span<const Operand> operands, std::string_view name) {
  const auto found = std::ranges::find(operands, name, &Operand::name);
  if (found != operands.end()) return found - operands.begin();
  std::vector<std::string> known;
  std::ranges::transform(operands, std::back_inserter(known), &Operand::name);
  throw UserError(unknown_name("array", name, known));
}

std::size_t input_number(std::span<const Operand> operands, std::string_view name) {
  const std::size_t number = number_of(operands, name);
  if (operands[number].access != Access::output) return number;
  throw UserError(fmt::format("'{}' is an output, and cannot be read as an input", name));
}

}  // namespace

const Array& Inputs::operator[](std::string_view name) const {
  return arrays_[input_number(operands_, name)];
}

std::uint64_t Sides::operator[](std::size_t axis) const {
  if (axis < rank) return sides[axis];
  throw UserError(fmt::format("'{}' has the shape ({}), with no axis {}", array,
                              fmt::join(*this, ", "), static_cast<std::int64_t>(axis)));
}

std::vector<std::int64_t> parse_integers(const std::string& name, const std::string& text) {
  if (const auto integers = integers_in(text)) return *integers;
  throw std::invalid_argument(
      fmt::format("{} needs integers joined by commas, such as 0,2,1, not '{}'", name, text));
}

detail::Names::Names(const Case& problem, const std::vector<Operand>& operands,
                     const std::vector<Array>& inputs)
    : operands(operands), inputs(inputs) {
  for (const auto& [name, text] : problem.params) {
    params[name] = {text, integers_in(text).value_or(std::vector<std::int64_t>{})};
  }
}

void* Arguments::buffer(const char* name, const char* dtype, bool written) const {
  const std::size_t number = (written ? number_of : input_number)(names->operands, name);
  const Operand& operand = names->operands[number];
  if (written && operand.access == Access::input) {
    throw UserError(fmt::format("'{}' is an input, and cannot be written as an output", name));
  }
  if (dtype != nullptr && operand.dtype != dtype) {
    throw UserError(
        fmt::format("'{}' holds {}, and was asked for as {}", name, operand.dtype, dtype));
  }
  return operands[number];
}

// NumPy saves Python's numbers as f64 and i64, which a launch should not have to know.
void Arguments::read_scalar(const char* name, const char* dtype, void* value) const {
  const Inputs inputs(names->operands, names->inputs);
  const Array& given = inputs[name];
  if (given.size() != 1) {
    throw UserError(fmt::format("'{}' has {} elements, and a scalar has one", name, given.size()));
  }
  const Dtype& wanted = dtype_named(dtype);
  if (&wanted == &given.dtype()) {
    std::memcpy(value, given.bytes().data(), wanted.size);
    return;
  }
  const double number = given.get(0);
  Array converted(dtype, {});
  bool fits = parts_of(wanted) == 1 && parts_of(given.dtype()) == 1;
  if (is_integer(wanted)) fits &= is_integer(given.dtype()) && std::abs(number) < 0x1p53;
  if (fits) converted.set(0, number);
  if (!fits || (is_integer(wanted) && converted.get(0) != number)) {
    throw UserError(fmt::format("'{}' holds the {} value {}, and was asked for as {}", name,
                                given.dtype().name, element_text(given, 0), dtype));
  }
  std::memcpy(value, converted.bytes().data(), wanted.size);
}

Sides Arguments::shape_of(const char* name) const {
  const Operand& operand = names->operands[number_of(names->operands, name)];
  return {operand.shape.data(), operand.shape.size(), operand.name.c_str()};
}

const char* Arguments::dtype_of(const char* name) const {
  return names->operands[number_of(names->operands, name)].dtype.c_str();
}

ParamValue Arguments::param(const char* name) const {
  const auto found = names->params.find(name);
  if (found == names->params.end()) {
    throw UserError(fmt::format("it needs --param {}=VALUE", name));
  }
  const auto& [text, integers] = found->second;
  return {text.c_str(), integers.data(), integers.size()};
}

}  // namespace kstudy
