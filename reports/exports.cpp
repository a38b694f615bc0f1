#include "reports/exports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/case_table.hpp"
#include "reports/counts.hpp"
#include "reports/json.hpp"
#include "reports/names.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

std::string csv_text(std::string_view raw) {
  std::string text = printable_lines(raw);
  // A spreadsheet runs a cell that starts like a formula, unless a quote mark comes first.
  const std::size_t start = text.find_first_not_of(" \n");
  if (start != std::string::npos && start == text.find_first_of("=+-@")) text.insert(0, "'");
  if (text.find_first_of(",;\"\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string csv_number(double value) {
  return std::isfinite(value) ? fmt::format("{:.12g}", value) : "";
}

// Calls cell(heading, text) for each column.
template <class Cell>
void for_each_cell(const Standing& standing, const Environment& environment, Cell cell) {
  const Result& result = *standing.result;
  const Case& problem = result.problem;
  const double none = std::nan("");
  cell("study", csv_text(result.study));
  cell("variant", csv_text(result.variant));
  cell("role", std::string(name_of(result.role)));
  cell("case_id", csv_text(case_id(result)));
  cell("shape", shape_text(problem.shape));
  cell("dtype", csv_text(problem.dtype));
  cell("op", csv_text(problem.op));
  cell("values", csv_text(problem.values));
  cell("offset", std::to_string(problem.offset));
  cell("wave", std::to_string(problem.wave));
  cell("memory", csv_text(problem.memory));
  cell("cache", csv_text(problem.cache));
  cell("status", std::string(name_of(result.status)));
  cell("rank", standing.rank > 0 ? std::to_string(standing.rank) : "");

  const Timing* timing = timing_of(result);
  cell("median_us", timing ? csv_number(timing->median_us) : "");
  cell("low_us", timing ? csv_number(timing->low_us) : "");
  cell("high_us", timing ? csv_number(timing->high_us) : "");
  cell("gb_per_s", timing ? csv_number(timing->gb_per_s) : "");
  cell("percent_of_ceiling",
       standing.percent_of_ceiling ? number_text(*standing.percent_of_ceiling, 5) : "");
  cell("speedup", timing && standing.gain ? number_text(*standing.gain, 5) : "");

  const Counters* counters = result.counters ? &*result.counters : nullptr;
  cell("modelled_cost", counters ? csv_number(counters->modelled_cost) : "");
  cell("load_sectors_per_request",
       counters ? number_text(load_sectors_per_request(*counters), 5) : "");
  cell("store_sectors_per_request",
       counters ? number_text(store_sectors_per_request(*counters), 5) : "");
  cell("worst_bank_conflict", counters ? std::to_string(counters->total.worst_bank_conflict) : "");

  cell("error", csv_number(result.error ? result.error->absolute : none));
  cell("error_bound", csv_number(result.error ? result.error->bound : none));
  cell("output_digest", csv_text(result.output_digest));
  cell("findings", csv_text(finding_kinds(result)));
  const std::string remark = result.sampled ? "sampled: values were not checked" : result.reason;
  cell("message", csv_text(result.findings.empty() ? remark : result.findings[0].message));
  cell("explanation", csv_text(result.explanation));
  cell("description", csv_text(result.description));
  cell("backend", csv_text(environment.backend));
  cell("device", csv_text(environment.device));
}

// Each repetition takes some 400 bytes, so a long series is thinned evenly.
std::vector<double> repetitions_of(const Timing& timing) {
  constexpr std::size_t most = 25;
  const std::vector<double>& all = timing.samples_us;
  if (all.empty()) return {timing.median_us};
  std::vector<double> kept(std::min(all.size(), most));
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = all[i * all.size() / kept.size()];
  return kept;
}

void add_gbench_runs(std::string& json, const Result& result, std::size_t family) {
  const std::string name = result.study + "/" + result.variant + "/" + case_id(result);
  const std::string shared = fmt::format(
      R"("run_name": {}, "family_index": {}, "per_family_instance_index": 0, "threads": 1, "time_unit": "us")",
      json_string(name), family);
  const Timing& timing = *timing_of(result);
  const auto times = [&](double us) {
    const double bytes_per_second = 1e9 * timing.gb_per_s * timing.median_us / us;
    return fmt::format(R"("real_time": {0}, "cpu_time": {0}, "bytes_per_second": {1:.6g})", us,
                       std::isfinite(bytes_per_second) ? bytes_per_second : 0);
  };
  const std::vector<double> samples = repetitions_of(timing);
  const std::string repetition = fmt::format(
      R"({{"name": {}, {}, "run_type": "iteration", "repetitions": {}, "iterations": 1)",
      json_string(name), shared, samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    json +=
        fmt::format("\n    {}, \"repetition_index\": {}, {}}},", repetition, i, times(samples[i]));
  }
  json +=
      "\n    " +
      fmt::format(
          R"({{"name": {0}, {1}, "run_type": "aggregate", "repetitions": {2}, "iterations": {2}, )"
          R"("aggregate_name": "median", "aggregate_unit": "time", {3}}})",
          json_string(name + "_median"), shared, samples.size(), times(timing.median_us));
}

}  // namespace

std::string render_csv(const Report& report) {
  std::string csv;
  const Result blank;
  for_each_cell({.result = &blank}, {},
                [&](const char* heading, const std::string&) { (csv += heading) += ','; });
  csv.back() = '\n';
  for (const RankedStudy& study : rank(report)) {
    for (const RankedCase& ranked : study.cases) {
      for (const Standing& standing : ranked.standings) {
        for_each_cell(standing, environment_of(*standing.result, report),
                      [&](const char*, const std::string& text) { (csv += text) += ','; });
        csv.back() = '\n';
      }
    }
  }
  return csv;
}

std::string render_gbench(const Report& report) {
  const Environment& environment = report.environment;
  std::string json = fmt::format(R"({{
  "context": {{"date": {}, "executable": "kstudy", "backend": {}, "device": {}, "commit": {},
    "caches": [], "library_build_type": "release", "json_schema_version": 1}},
  "benchmarks": [)",
                                 json_string(environment.date), json_string(environment.backend),
                                 json_string(environment.device), json_string(environment.commit));
  std::size_t family = 0;
  for (const Result& result : report.results) {
    if (timing_of(result) == nullptr) continue;
    if (family > 0) json += ',';
    add_gbench_runs(json, result, family++);
  }
  json += "\n  ]\n}\n";
  return json;
}

}  // namespace kstudy
