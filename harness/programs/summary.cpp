#include "harness/programs/summary.hpp"

#include <fmt/core.h>

#include "harness/programs/program_report.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

std::string remark_on(const Result& kernel) {
  if (!kernel.findings.empty()) return counted(kernel.findings.size(), "finding");
  if (!kernel.counters || kernel.counters->bytes_needed == 0) return "moves no global memory";
  return kernel.explanation + (kernel.note.empty() ? "" : " (" + kernel.note + ")");
}

}  // namespace

std::string summary(const Report& report) {
  std::vector<std::array<std::string, 3>> rows;
  std::array<std::size_t, 2> widths{};
  std::size_t findings = 0;
  std::size_t launches = 0;
  for (const Result& result : report.results) {
    findings += result.findings.size();
    if (result.resources.empty()) continue;
    launches += result.resources.front().launches;
    rows.push_back({printable(short_kernel_name(result.variant)),
                    counted(result.resources.front().launches, "launch", "es"), remark_on(result)});
    widths = {std::max(widths[0], rows.back()[0].size()),
              std::max(widths[1], rows.back()[1].size())};
  }

  std::string text = rows.empty() ? "" : "\n";
  for (const auto& [name, count, remark] : rows) {
    text += fmt::format("{:{}}  {:{}}  {}\n", name, widths[0], count, widths[1], remark);
  }
  text += "kstudy: " + (findings == 0 ? "no findings" : counted(findings, "finding"));
  if (!report.warnings.empty()) text += " and " + counted(report.warnings.size(), "warning");
  text += launches == 0 ? "; no kernel ran"
                        : fmt::format(" in {} at {} lanes", counted(launches, "launch", "es"),
                                      report.results.front().problem.wave);
  return text + (report.partial ? "; the program did not run to its end\n" : "\n");
}

}  // namespace kstudy
