#pragma once

#include <string>

#include "reports/report.hpp"

namespace kstudy {

struct Comparison {
  std::string text{};  // for a terminal
  bool worse = false;  // a regression past the threshold, or a new failure
};

Comparison compare(const Report& before, const Report& after, double threshold_percent);

}  // namespace kstudy
