#include "reports/junit.hpp"

#include <fmt/core.h>

#include "reports/case_table.hpp"
#include "reports/verdicts.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

std::string xml_text(std::string_view raw) {
  const std::string text = printable_lines(raw);
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.compare(i, 3, "\uFFFE") == 0 || text.compare(i, 3, "\uFFFF") == 0) {
      out += "\uFFFD";  // XML has no way to write these two
      i += 2;
    } else if (std::string_view("<>&\"").find(text[i]) != std::string_view::npos) {
      out += fmt::format("&#{};", int{text[i]});
    } else {
      out += text[i];
    }
  }
  return out;
}

std::string failure_text(const Result& result) {
  std::vector<std::string> lines;
  for (const Finding& finding : result.findings) {
    lines.push_back(diagnostic_line(finding));
    if (const std::string code = source_lines(finding); !code.empty()) lines.push_back(code);
  }
  if (!result.repeat.empty()) lines.push_back("to repeat it: " + result.repeat);
  return joined(lines, "\n");
}

std::string test_case(const Result& result) {
  std::string xml =
      fmt::format(R"(    <testcase classname="{}.{}" name="{}")", xml_text(result.study),
                  xml_text(result.variant), xml_text(case_id(result)));
  if (const Timing* timing = timing_of(result))
    xml += fmt::format(R"( time="{:.9f}")", timing->median_us / 1e6);
  if (result.status == Status::passed) return xml + "/>\n";
  if (result.status == Status::skipped) {
    return xml + fmt::format("><skipped message=\"{}\"/></testcase>\n", xml_text(result.reason));
  }
  return xml + fmt::format("><failure type=\"{}\" message=\"{}\">{}</failure></testcase>\n",
                           finding_kinds(result),
                           xml_text(result.findings.empty() ? "" : result.findings.front().message),
                           xml_text(failure_text(result)));
}

std::string count_attributes(const Tally& tally, int errors) {
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")",
                     tally.passed + tally.failed + tally.skipped + errors, tally.failed, errors,
                     tally.skipped);
}

}  // namespace

std::string render_junit(const Report& report) {
  std::string suites;
  Tally all;
  for (const RankedStudy& study : rank(report)) {
    Tally own;
    std::string tests;
    for (const RankedCase& ranked : study.cases) {
      for (const Standing& standing : ranked.standings) {
        if (standing.result->role == Role::ceiling) continue;
        own.add(*standing.result);
        all.add(*standing.result);
        tests += test_case(*standing.result);
      }
    }
    suites += fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", xml_text(study.name),
                          count_attributes(own, 0), tests);
  }
  // Results that are missing must not read as a pass.
  if (report.partial) {
    suites += fmt::format(R"(  <testsuite name="kstudy" {}>
    <testcase classname="kstudy" name="the run"><error message="the report is partial"/></testcase>
  </testsuite>
)",
                          count_attributes({}, 1));
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"kstudy\" "
      "{}>\n{}</testsuites>\n",
      count_attributes(all, report.partial ? 1 : 0), suites);
}

}  // namespace kstudy
