// The names that the report's enumerations have in JSON and on screen.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "reports/report.hpp"

namespace kstudy {

// Each in the order of its enumeration.
inline constexpr std::array<std::string_view, 3> role_names{"variant", "vendor", "ceiling"};
inline constexpr std::array<std::string_view, 3> status_names{"passed", "failed", "skipped"};

constexpr std::string_view name_of(Role role) { return role_names[static_cast<std::size_t>(role)]; }

constexpr std::string_view name_of(Status status) {
  return status_names[static_cast<std::size_t>(status)];
}

}  // namespace kstudy
