// A whole program's report: a result for each kernel, and one for the host code if that has
// findings.
#pragma once

#include <algorithm>

#include "reports/report.hpp"

namespace kstudy {

inline constexpr const char* host_result_name = "host code";

inline Result& result_for(Report& report, const std::string& kernel) {
  const auto found = std::ranges::find(report.results, kernel, &Result::variant);
  if (found != report.results.end()) return *found;
  // A program has one case, which is its own.
  const Case problem = report.results.empty() ? Case{.shape = {1}, .dtype = "any", .values = "own"}
                                              : report.results.front().problem;
  return report.results.emplace_back(
      Result{.study = "program", .variant = kernel, .problem = problem});
}

inline void add_finding(Report& report, const std::string& kernel, const Finding& finding) {
  Result& result = result_for(report, kernel);
  result.status = Status::failed;
  result.findings.push_back(finding);
}

// The program has reached something that the emulator cannot run.
inline void add_refusal(Report& report, const std::string& reason) {
  Result& result = result_for(report, "the rest of the program");
  result.status = Status::skipped;
  result.reason = reason;
}

// A library's kernels have names of many lines.
inline std::string short_kernel_name(const std::string& name) {
  const std::size_t arguments = name.find('<');
  return name.size() <= 48 || arguments == std::string::npos ? name
                                                             : name.substr(0, arguments) + "<...>";
}

}  // namespace kstudy
