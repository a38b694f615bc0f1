// Runs a user's small or unsigned integers in a type that a study has.
#pragma once

#include <kstudy/array.hpp>

#include <optional>
#include <span>
#include <string>

namespace kstudy {

// `dtype` if it is offered, else the narrowest offered signed integer that can hold its values.
// For u64 that is i64, and widen() looks at the values.
std::optional<std::string> dtype_for(const Dtype& dtype, std::span<const std::string> offered);

// Throws a UserError that starts with `name` if a value, or with `summed` their total, would be
// lost.
Array widen(const Array& integers, std::string_view dtype, bool summed, const std::string& name);

}  // namespace kstudy
