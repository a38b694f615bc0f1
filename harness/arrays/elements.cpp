#include "harness/arrays/elements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "harness/arrays/element_types.hpp"

namespace kstudy {
namespace {

template <class Float>
auto bits_of(Float value) {
  if constexpr (sizeof(Float) == 2) return std::bit_cast<std::uint16_t>(value);
  if constexpr (sizeof(Float) == 4) return std::bit_cast<std::uint32_t>(value);
  if constexpr (sizeof(Float) == 8) return std::bit_cast<std::uint64_t>(value);
}

template <class Part>
std::string part_text(Part part) {
  if constexpr (std::is_integral_v<Part>) {
    return std::to_string(part);
  } else {
    const auto value = static_cast<std::conditional_t<sizeof(Part) == 8, double, float>>(part);
    return std::isnan(value) ? fmt::format("nan({:#x})", bits_of(part)) : fmt::format("{}", value);
  }
}

template <class Float>
bool is_special(Float value) {
  constexpr int fraction_bits = std::is_same_v<Float, HostBfloat16> ? 7
                                : sizeof(Float) == 2                ? 10
                                : sizeof(Float) == 4                ? 23
                                                                    : 52;
  constexpr std::uint64_t all_ones = (1U << (8 * sizeof(Float) - 1 - fraction_bits)) - 1;
  const std::uint64_t bits = bits_of(value);
  const std::uint64_t exponent = (bits >> fraction_bits) & all_ones;
  return exponent == all_ones || (exponent == 0 && bits != 0);
}

}  // namespace

std::string element_text(const Array& array, std::size_t index) {
  return with_part_type(array.dtype(), [&]<class Part>(Part) {
    const std::span<const Part> parts = array.as<Part>();
    if (array.dtype().kind != 'c') return part_text(parts[index]);
    return fmt::format("({}, {})", part_text(parts[2 * index]), part_text(parts[2 * index + 1]));
  });
}

std::string coordinate_text(const Shape& shape, std::size_t index) {
  Shape coordinate(std::max<std::size_t>(shape.size(), 1));
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    coordinate[axis] = index % shape[axis];
    index /= shape[axis];
  }
  return fmt::format("[{}]", fmt::join(coordinate, ", "));
}

bool has_special_floats(const Array& array) {
  std::atomic<bool> found = false;
  with_part_type(array.dtype(), [&]<class Part>(Part) {
    if constexpr (!std::is_integral_v<Part>) {
      const std::span<const Part> parts = array.as<Part>();
      for_each_piece(parts.size(), [&](std::size_t begin, std::size_t end) {
        if (std::ranges::any_of(parts.subspan(begin, end - begin), is_special<Part>)) found = true;
      });
    }
  });
  return found;
}

std::optional<std::uint64_t> checked_element_count(const Shape& shape) {
  constexpr std::uint64_t most_elements = std::uint64_t{1} << 56;
  std::uint64_t product = 1;
  for (const std::uint64_t side : shape) {
    if (side > most_elements / product) return std::nullopt;
    product *= std::max<std::uint64_t>(side, 1);
  }
  return element_count(shape);
}

}  // namespace kstudy
