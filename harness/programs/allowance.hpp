// `--allow KIND[:FILE[:LINE]]`: findings that are to be warnings.
#pragma once

#include <string>
#include <vector>

#include "base/finding.hpp"

namespace kstudy {

// What `kstudy check` tells the program that it runs. Users may set the first themselves.
inline constexpr const char* allow_variable = "KSTUDY_ALLOW";    // allowances, joined by commas
inline constexpr const char* report_variable = "KSTUDY_REPORT";  // where to keep its report

struct Allowance {
  FindingKind kind{};
  std::string file{};  // the end of a path, or empty for any
  int line = 0;        // or 0 for any

  bool covers(const Finding& finding) const;
};

// Throws UserError.
std::vector<Allowance> parse_allowances(const std::string& list);

}  // namespace kstudy
