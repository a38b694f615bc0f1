#include "reports/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reports/case_table.hpp"
#include "reports/tuning.hpp"
#include "reports/verdicts.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

// What keeps the page short. The saved report has the rest.
constexpr std::size_t most_failures_of_a_variant = 3;
constexpr std::size_t most_findings_of_a_failure = 4;
constexpr std::size_t most_lines_of_a_list = 10;
constexpr std::size_t most_cases_with_outputs_shown = 4;

void add_items(Document& page, const std::vector<std::string>& lines) {
  const std::size_t shown = std::min(lines.size(), most_lines_of_a_list);
  for (std::size_t i = 0; i < shown; ++i) page.push_back({Block::item, lines[i]});
  if (shown < lines.size()) {
    page.push_back({Block::item, fmt::format("and {} more like these", lines.size() - shown)});
  }
}

std::string opening_line(const Report& report) {
  const Environment& environment = report.environment;
  std::string line = device_label(environment);
  if (!environment.suite.empty()) line += ", suite " + environment.suite;
  line += fmt::format(", seed {}", environment.seed);
  if (const auto& shard = environment.shard) {
    line += fmt::format(", shard {}/{}", shard->index, shard->count);
  }
  if (!report.parts.empty()) line += ", merged from " + counted(report.parts.size(), "part");
  return line;
}

// A small case says nothing new where a sample of a large one ranks the same variants.
bool is_outdone(const RankedCase& small, const RankedStudy& study) {
  return std::ranges::any_of(leading_cases(study), [&](const RankedCase* large) {
    const auto is_ranked_there = [&](const Standing& here) {
      return std::ranges::any_of(large->standings, [&](const Standing& there) {
        return there.rank > 0 && there.result->sampled &&
               there.result->variant == here.result->variant;
      });
    };
    return large != &small && large->problem->op == small.problem->op &&
           std::ranges::all_of(small.standings, [&](const Standing& here) {
             return here.rank == 0 || is_ranked_there(here);
           });
  });
}

void add_study(Document& page, const RankedStudy& study, bool is_default_suite) {
  page.push_back({Block::heading, study.name});
  page.push_back({.kind = Block::table, .cells = verdict_table(study)});
  if (const std::string line = agreement_line(study); !line.empty()) add_items(page, {line});
  if (study.cases.size() <= most_cases_with_outputs_shown) {
    for (const RankedCase& ranked : study.cases) add_items(page, output_lines(ranked));
  }
  add_items(page, note_lines(study));
  add_items(page, skip_lines(study));

  // Where there are times, a model of the untimed cases would only distract.
  const bool timed = std::ranges::any_of(
      study.cases, [](const RankedCase& ranked) { return ranked.measure == Measure::time; });
  for (const RankedCase& ranked : study.cases) {
    if (ranked.measure != (timed ? Measure::time : Measure::modelled_cost)) continue;
    if (is_default_suite && is_outdone(ranked, study)) continue;
    page.push_back({Block::subheading, study.name + " " + case_heading(ranked)});
    page.push_back({.kind = Block::table,
                    .cells = with_macro_columns(case_table(ranked, study.baseline), ranked)});
    add_items(page, best_configurations(ranked));
  }
}

void add_failure(Document& page, const Result& result) {
  page.push_back({Block::subheading, fmt::format("FAILED {} {} on {}", result.study, result.variant,
                                                 case_label(result.problem))});
  // Each kind gets a place before any kind gets a second.
  std::vector<const Finding*> findings;
  std::size_t kinds = 0;
  for (const Finding& finding : result.findings) {
    const auto firsts_end = findings.begin() + kinds;
    const bool is_new = std::none_of(findings.begin(), firsts_end,
                                     [&](const Finding* f) { return f->kind == finding.kind; });
    findings.insert(is_new ? firsts_end : findings.end(), &finding);
    if (is_new) ++kinds;
  }
  findings.resize(std::min(findings.size(), std::max(kinds, most_findings_of_a_failure)));
  for (const Finding* finding : findings) {
    const std::string code = source_lines(*finding);
    page.push_back({code.empty() ? Block::item : Block::diagnostic, diagnostic_line(*finding)});
    if (!code.empty()) page.push_back({Block::code, code});
  }
  if (const std::size_t rest = result.findings.size() - findings.size(); rest > 0) {
    page.push_back({Block::item, "and " + counted(rest, "more finding")});
  }
  // The first finding is most often the cause of the others.
  if (!findings.empty()) {
    page.push_back({Block::item, fmt::format("usual fix: {}", usual_fix(findings.front()->kind))});
  }
  if (result.repeat.empty()) return;
  page.push_back({Block::item, "to repeat it:"});
  page.push_back({Block::code, result.repeat});
}

void add_failures(Document& page, const Failures& failures) {
  const std::size_t shown = std::min(failures.distinct, most_failures_of_a_variant);
  for (std::size_t i = 0; i < shown; ++i) add_failure(page, *failures.results[i]);
  const std::size_t rest = failures.results.size() - shown;
  if (rest == 0) return;
  std::vector<std::string> labels(std::min(rest, most_failures_of_a_variant));
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const Result& result = *failures.results[shown + i];
    labels[i] = case_label(result.problem);
    if (!result.macros.empty()) labels[i] += " with " + macro_flags(result.macros);
  }
  if (labels.size() < rest) labels.emplace_back("...");
  page.push_back({Block::item, fmt::format("{} also failed {}: {}", failures.variant,
                                           counted(rest, "more case"), joined(labels, "; "))});
}

Document page_of(const Report& report) {
  const std::vector<RankedStudy> studies = rank(report);
  const Tally all = tally(report);
  Document page{{Block::paragraph, opening_line(report)}};
  for (const RankedStudy& study : studies)
    add_study(page, study, report.environment.suite == "default");

  if (all.failed > 0) page.push_back({Block::heading, "failures"});
  for (const RankedStudy& study : studies) {
    for (const Failures& failures : failures_of(study)) add_failures(page, failures);
  }
  const auto has_counters = [](const Result& result) { return result.counters.has_value(); };
  if (std::ranges::any_of(report.results, timing_of) &&
      std::ranges::none_of(report.results, has_counters)) {
    page.push_back(
        {Block::paragraph, "run with --emulate to have each variant explained by source line"});
  }
  if (all.sampled > 0) {
    page.push_back(
        {Block::paragraph,
         "sampled: only some blocks of a large case ran, so its values were not checked"});
  }
  for (const std::string& warning : report.warnings) {
    page.push_back({Block::paragraph, "warning: " + warning});
  }
  if (report.partial) {
    page.push_back({Block::paragraph, "PARTIAL report: some results are missing"});
  }
  page.push_back({Block::paragraph, fmt::format("{} passed, {} failed, {} skipped", all.passed,
                                                all.failed, all.skipped)});
  return page;
}

}  // namespace

std::string render_table(const Report& report) { return terminal_text(page_of(report)); }

std::string render_markdown(const Report& report) { return markdown_text(page_of(report)); }

}  // namespace kstudy
