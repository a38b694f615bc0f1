// Questions about an array's elements.
#pragma once

#include <kstudy/array.hpp>

#include <optional>
#include <string>

namespace kstudy {

// The shortest text that reads back as the same value; a NaN shows its bits.
std::string element_text(const Array& array, std::size_t index);

// "[3, 17]"
std::string coordinate_text(const Shape& shape, std::size_t index);

// Whether any element is a NaN, an infinity, a denormal or -0.
bool has_special_floats(const Array& array);

// The element count, or nothing if the bytes of such an array would not fit in 63 bits.
std::optional<std::uint64_t> checked_element_count(const Shape& shape);

}  // namespace kstudy
