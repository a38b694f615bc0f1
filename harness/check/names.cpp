#include "harness/check/names.hpp"

#include <fmt/core.h>

#include <charconv>
#include <optional>
#include <stdexcept>

#include "base/user_error.hpp"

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

}  // namespace

std::vector<std::int64_t> parse_integers(const std::string& name, const std::string& text) {
  if (const auto integers = integers_in(text)) return *integers;
  throw std::invalid_argument(
      fmt::format("{} needs integers joined by commas, such as 0,2,1, not '{}'", name, text));
}

detail::Names::Names(const Case& problem) {
  for (const auto& [name, text] : problem.params) {
    params[name] = {text, integers_in(text).value_or(std::vector<std::int64_t>{})};
  }
}

ParamValue Arguments::param(const char* name) const {
  const auto found = names->params.find(name);
  if (found == names->params.end()) {
    throw UserError(fmt::format("the launch needs --param {}=VALUE", name));
  }
  const auto& [text, integers] = found->second;
  return {text.c_str(), integers.data(), integers.size()};
}

}  // namespace kstudy
