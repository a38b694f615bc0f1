#include "harness/flags/flag_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

#include "base/user_error.hpp"
#include "harness/arrays/elements.hpp"

namespace kstudy {
namespace {

template <class Number>
std::optional<Number> number_in(std::string_view text, Number least, Number most) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_number = error == std::errc{} && end == text.data() + text.size();
  return is_number && value >= least && value <= most ? std::optional(value) : std::nullopt;
}

}  // namespace

std::uint64_t parse_whole_number(std::string_view flag, std::string_view text, std::uint64_t least,
                                 std::uint64_t most) {
  if (const auto value = number_in(text, least, most)) return *value;
  throw UserError(
      fmt::format("{} needs a whole number from {} to {}, not '{}'", flag, least, most, text));
}

double parse_number(std::string_view flag, std::string_view text, double least, double most) {
  if (const auto value = number_in(text, least, most)) return *value;
  throw UserError(
      fmt::format("{} needs a number from {} to {}, not '{}'", flag, least, most, text));
}

Shape parse_shape(std::string_view text) {
  Shape shape;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of("xX", start), text.size());
    const auto side = number_in<std::uint64_t>(text.substr(start, end - start), 0, UINT64_MAX);
    if (!side) {
      throw UserError(
          fmt::format("--shape needs sizes joined by x, such as 1000x37 or 4096, not '{}'", text));
    }
    shape.push_back(*side);
    start = end + 1;
  }
  if (!checked_element_count(shape)) {
    throw UserError(fmt::format("--shape {} is too large for any memory", text));
  }
  return shape;
}

std::pair<std::string, std::string> parse_assignment(std::string_view flag,
                                                     const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw UserError(fmt::format("{} needs NAME=VALUE, not '{}'", flag, text));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

TunedMacro parse_tuned_macro(const std::string& text) {
  const auto [name, list] = parse_assignment("--tune", text);
  TunedMacro macro{name};
  for (std::string value : split(list, ',')) {
    value.erase(0, value.find_first_not_of(' '));
    if (!is_identifier(name) || value.empty() || value.find_first_of("\r\n") != value.npos) {
      throw UserError(
          fmt::format("--tune needs a macro and its values, such as TILE=16,32, not '{}'", text));
    }
    if (std::ranges::count(macro.values, value) == 0) macro.values.push_back(value);
  }
  return macro;
}

Library parse_library(const std::string& text) {
  const std::vector<std::string> lines = split(text, '\n');
  Library library{lines.front()};
  for (std::size_t i = 1; i < lines.size(); ++i)
    library.macros.insert(parse_assignment("--load", lines[i]));
  return library;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

bool is_identifier(std::string_view name) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !name.empty() && std::ranges::all_of(name, fits) && (name[0] < '0' || name[0] > '9');
}

Shard parse_shard(std::string_view text) {
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    const auto count = number_in(text.substr(slash + 1), 1, 100000);
    const auto index = number_in(text.substr(0, slash), 1, count.value_or(0));
    if (index && count) return {*index, *count};
  }
  throw UserError(fmt::format("--shard needs I/N with I from 1 to N, such as 2/4, not '{}'", text));
}

}  // namespace kstudy
