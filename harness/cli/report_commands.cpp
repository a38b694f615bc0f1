#include "harness/cli/report_commands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/user_error.hpp"
#include "reports/compare.hpp"
#include "reports/exports.hpp"
#include "reports/html/page.hpp"
#include "reports/json.hpp"
#include "reports/junit.hpp"
#include "reports/merge.hpp"
#include "reports/ranking.hpp"
#include "reports/table.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;

const fs::path standard_output = "/dev/stdout";

using Renderer = std::string (*)(const Report&);

Renderer renderer_for(const std::string& format) {
  if (format == "table") return render_table;
  if (format == "markdown") return render_markdown;
  if (format == "csv") return render_csv;
  if (format == "html") return render_html;
  return format == "junit" ? render_junit : render_gbench;
}

void warn(const std::string& warning) { fmt::print(stderr, "warning: {}\n", printable(warning)); }

}  // namespace

int report_command(const fs::path& file, const std::string& format, const fs::path& output) {
  const Renderer render = renderer_for(format);
  if (!output.empty()) require_writable(output);
  if (std::error_code ignored; fs::equivalent(file, output, ignored)) {
    throw UserError(output.string() + " is the report itself; give -o another file");
  }
  const Report report = read_report(file);
  write_atomically(output.empty() ? standard_output : output, render(report));

  // These formats have no place to say so themselves.
  if (report.partial && (format == "csv" || format == "gbench")) warn("the report is partial");
  if (format == "gbench" && std::ranges::none_of(report.results, timing_of)) {
    warn("the report has no times, so there are no benchmarks; only a run on a GPU is timed");
  }
  return 0;
}

int compare_command(const CompareOptions& options) {
  const Report before = read_report(options.old_file);
  const Comparison comparison =
      compare(before, read_report(options.new_file), options.threshold_percent, options.strict);
  write_atomically(standard_output,
                   (options.format == "markdown" ? markdown_text : terminal_text)(comparison.page));
  return comparison.worse ? 1 : 0;
}

int merge_command(const std::vector<fs::path>& files, const fs::path& output) {
  require_writable(output);
  std::vector<NamedReport> inputs;
  inputs.reserve(files.size());
  for (const fs::path& file : files) inputs.push_back({file.string(), read_report(file)});
  const Report merged = merge(std::move(inputs));
  write_atomically(output, report_json(merged));
  for (const std::string& warning : merged.warnings) warn(warning);
  fmt::print(stderr, "{} holds {} from {}{}\n", printable(output.string()),
             counted(merged.results.size(), "result"), counted(merged.parts.size(), "part"),
             merged.partial ? ", and is partial" : "");
  return 0;
}

}  // namespace kstudy
