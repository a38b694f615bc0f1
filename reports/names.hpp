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
inline constexpr auto finding_kind_names = std::to_array<std::string_view>(
    {"wrong_result", "unwritten_output", "input_modified", "out_of_bounds", "misaligned", "race",
     "uninitialized_read", "divergent_barrier", "inactive_lane", "launch_error", "nondeterministic",
     "untimed_work", "crash", "timeout"});
static_assert(finding_kind_names.size() == static_cast<std::size_t>(FindingKind::timeout) + 1);

constexpr std::string_view name_of(Role role) { return role_names[static_cast<std::size_t>(role)]; }

constexpr std::string_view name_of(Status status) {
  return status_names[static_cast<std::size_t>(status)];
}

constexpr std::string_view name_of(FindingKind kind) {
  return finding_kind_names[static_cast<std::size_t>(kind)];
}

}  // namespace kstudy
