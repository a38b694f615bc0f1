#include "harness/arrays/widen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/user_error.hpp"
#include "harness/arrays/element_types.hpp"

namespace kstudy {
namespace {

void require_fit_in_i64(std::span<const std::uint64_t> values, bool summed,
                        const std::string& name) {
  constexpr std::uint64_t most = std::numeric_limits<std::int64_t>::max();
  std::uint64_t total = 0;
  for (const std::uint64_t value : values) {
    if (summed) total += value;
    if (value > most || total > most) {
      throw UserError(fmt::format("{} is u64, which runs as i64, and {} does not fit in that", name,
                                  value > most ? fmt::format("its value {}", value) : "its sum"));
    }
  }
}

}  // namespace

std::optional<std::string> dtype_for(const Dtype& dtype, std::span<const std::string> offered) {
  const auto is_offered = [&](const Dtype& d) { return std::ranges::count(offered, d.name) > 0; };
  if (is_offered(dtype)) return std::string(dtype.name);
  if (!is_integer(dtype)) return std::nullopt;
  for (const Dtype& wider : all_dtypes()) {
    if (wider.kind == 'i' && (wider.size > dtype.size || wider.size == 8) && is_offered(wider)) {
      return std::string(wider.name);
    }
  }
  return std::nullopt;
}

Array widen(const Array& integers, std::string_view dtype, bool summed, const std::string& name) {
  if (integers.dtype().name == "u64") {
    require_fit_in_i64(integers.as<std::uint64_t>(), summed, name);
  }
  Array result(dtype, integers.shape());
  const bool is_bool = integers.dtype().kind == 'b';
  with_part_type(integers.dtype(), [&]<class From>(From) {
    with_part_type(result.dtype(), [&]<class To>(To) {
      if constexpr (std::is_integral_v<From> && std::is_integral_v<To> && std::is_signed_v<To>) {
        std::ranges::transform(integers.as<From>(), result.as<To>().begin(), [&](From value) {
          return is_bool ? static_cast<To>(value != 0) : static_cast<To>(value);
        });
      }
    });
  });
  return result;
}

}  // namespace kstudy
