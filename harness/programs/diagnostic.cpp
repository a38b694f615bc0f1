#include "harness/programs/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace kstudy {
namespace {

// Relative, if it lies under the working folder.
std::string short_path(const std::filesystem::path& file) {
  std::error_code ignored;
  const std::string relative = file.lexically_proximate(std::filesystem::current_path(ignored));
  return relative.starts_with("..") ? file.string() : relative;
}

}  // namespace

std::string location_text(const Finding& finding) {
  std::string text = "kstudy";
  for (const Site& site : finding.sites) {
    if (site.source.line == 0) continue;
    text = fmt::format("{}:{}:{}", short_path(site.source.file), site.source.line,
                       std::max(site.column, 1));
  }
  return text;
}

std::string headline(const Finding& finding, bool is_warning) {
  return fmt::format("{}: {}: {}: {}", location_text(finding), is_warning ? "warning" : "error",
                     name_of(finding.kind), finding.message);
}

std::string diagnostic(const Finding& finding, bool is_warning) {
  std::string text = headline(finding, is_warning) + '\n';
  std::set<std::string> quoted;
  for (const Site& site : finding.sites) {
    const std::string line = fmt::format("{:>6} | {}\n", site.source.line, site.source.text);
    if (!site.source.text.empty() && quoted.insert(line).second) text += line;
  }
  const bool in_a_kernel =
      std::ranges::any_of(finding.sites, [](const Site& site) { return !site.thread.empty(); });
  return is_warning || !in_a_kernel ? text
                                    : fmt::format("{}  fix: {}\n", text, usual_fix(finding.kind));
}

}  // namespace kstudy
