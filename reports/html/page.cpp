#include "reports/html/page.hpp"

#include <fmt/core.h>

#include "reports/html/markup.hpp"
#include "reports/html/sections.hpp"
#include "reports/html/style.hpp"
#include "reports/wording.hpp"

namespace kstudy::html {
namespace {

std::string facts(const Environment& environment) {
  const auto& shard = environment.shard;
  const std::pair<const char*, std::string> entries[] = {
      {"back end", environment.backend},
      {"device", environment.device},
      {"architecture", environment.architecture},
      {"compute units", count_text(environment.compute_units)},
      {"cache", environment.cache_bytes > 0 ? bytes_text(environment.cache_bytes) : ""},
      {"pin bandwidth",
       environment.pin_gb_per_s > 0 ? number_text(environment.pin_gb_per_s) + " GB/s" : ""},
      {"driver", environment.driver},
      {"runtime", environment.runtime},
      {"host compiler", environment.host_compiler},
      {"device compiler", environment.device_compiler},
      {"flags", environment.flags},
      {"kstudy", environment.version},
      {"commit", environment.commit},
      {"date", environment.date},
      {"command", environment.command},
      {"suite", environment.suite},
      {"seed", std::to_string(environment.seed)},
      {"shard", shard ? fmt::format("{}/{}", shard->index, shard->count) : ""}};
  std::string html;
  for (const auto& [name, value] : entries) {
    if (!value.empty()) html += element("dt", name) + element("dd", value) + "\n";
  }
  return wrap(R"(dl class="facts")", html);
}

std::string environment_section(const Report& report) {
  std::string html = "<h2>Environment</h2>" + facts(report.environment);
  for (std::size_t i = 0; i < report.parts.size(); ++i) {
    html += folded(fmt::format("Part {}: {}", i + 1, device_label(report.parts[i])),
                   facts(report.parts[i]));
  }
  return wrap(R"(section id="environment")", html);
}

std::string masthead(const Environment& environment) {
  std::vector<std::string> details{environment.backend + " back end"};
  if (!environment.suite.empty()) details.push_back(environment.suite + " suite");
  if (!environment.date.empty())
    details.push_back(environment.date.substr(0, environment.date.find('T')));
  return wrap("header", wrap("h1", "<span>kstudy report</span> " + escaped(environment.device)) +
                            element("small", joined(details, " · ")));
}

std::string body(const Report& report) {
  const std::vector<RankedStudy> studies = rank(report);
  std::string html = answer(report, studies) + failures(studies);
  for (std::size_t i = 0; i < studies.size(); ++i) html += study_section(studies[i], i, report);
  html += environment_section(report);
  return masthead(report.environment) + wrap("main", html);
}

}  // namespace
}  // namespace kstudy::html

std::string kstudy::render_html(const Report& report) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>kstudy report: {}</title>
<style>{}</style>
</head>
<body>
{}
</body>
</html>
)",
                     html::escaped(report.environment.device), html::style_sheet,
                     html::body(report));
}
