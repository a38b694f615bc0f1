// Holds an output against the host reference.
#pragma once

#include <kstudy/study.hpp>

#include <optional>
#include <string>
#include <vector>

#include "reports/report.hpp"

namespace kstudy {

struct Judgement {
  std::vector<Finding> findings{};
  std::optional<MeasuredError> error{};
  std::string value{};  // of a one-element output
};

MeasuredError nearer_its_bound(const MeasuredError& a, const MeasuredError& b);

// `poison` is the byte that filled the output before the launch; an in-place output has none.
Judgement judge(const std::string& name, const Array& actual, const Expected& expected,
                std::optional<std::byte> poison);

}  // namespace kstudy
