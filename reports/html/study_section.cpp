#include <fmt/core.h>

#include <algorithm>

#include "reports/case_table.hpp"
#include "reports/html/charts.hpp"
#include "reports/html/markup.hpp"
#include "reports/html/sections.hpp"
#include "reports/verdicts.hpp"
#include "reports/wording.hpp"

namespace kstudy::html {
namespace {

std::string figure(const RankedCase& ranked) {
  const char* guide = ranked.measure == Measure::time
                          ? "Bandwidth, with 95% intervals; longer is better"
                          : "From the emulator's counts; shorter is better";
  return wrap("figure",
              wrap("figcaption", escaped(case_heading(ranked)) + element("small", guide)) +
                  bar_chart(ranked) + list(best_configurations(ranked)));
}

// Each variant's idea, and what its numbers say about it.
std::string reasons(const RankedCase& ranked) {
  std::string html;
  for (const Standing& standing : ranked.standings) {
    const Result& result = *standing.result;
    if (standing.rank == 0) continue;
    html += wrap("dt", escaped(result.variant) + " " + element("small", result.description));
    html += element("dd", result.explanation);
  }
  return wrap(
      "figure",
      "<figcaption>Why<small>Each variant's idea, and what its numbers show</small></figcaption>" +
          wrap(R"(dl class="reasons")", html));
}

std::string case_details(const RankedCase& ranked, const RankedStudy& study) {
  return table(case_table(ranked, study.baseline)) + resources(ranked) + counters(ranked);
}

// One line that opens into the whole case.
std::string folded_case(const RankedCase& ranked, const RankedStudy& study) {
  std::string summary = case_label(*ranked.problem);
  if (const auto best = winners(ranked); !best.empty()) {
    summary += ": " + best[0]->result->variant;
    if (best.size() > 1) summary += ", tied with " + counted(best.size() - 1, "other");
    if (const auto percent = best[0]->percent_of_ceiling)
      summary += fmt::format(", {:.1f}% of ceiling", *percent);
    if (ranked.measure != Measure::time) summary += ", in the model";
  }
  return folded(summary, wrap(R"(div class="figures")", figure(ranked) + reasons(ranked)) +
                             case_details(ranked, study));
}

// The one-element outputs, and how far each lay from the reference.
std::string outputs(const RankedStudy& study) {
  Table cells{.columns = {{"case"},
                          {"variant"},
                          {"output", Column::number},
                          {"error", Column::number},
                          {"bound", Column::number}}};
  for (const RankedCase& ranked : study.cases) {
    for (const Standing& standing : ranked.standings) {
      const Result& result = *standing.result;
      if (result.output_value.empty() && !result.error) continue;
      cells.rows.push_back({case_label(*ranked.problem), result.variant, result.output_value,
                            result.error ? fmt::format("{:.3g}", result.error->absolute) : "",
                            result.error ? fmt::format("{:.3g}", result.error->bound) : ""});
    }
  }
  return cells.rows.empty()
             ? ""
             : folded("Outputs and rounding errors", table(without_empty_columns(cells)));
}

}  // namespace

std::string study_section(const RankedStudy& study, std::size_t index, const Report& report) {
  std::string html = element("h2", study.name);
  const std::vector<const RankedCase*> leading = leading_cases(study);
  for (const RankedCase* ranked : leading) {
    html += wrap(R"(div class="figures")", figure(*ranked) + reasons(*ranked));
    html += case_details(*ranked, study);
  }
  if (!leading.empty()) html += wrap(R"(div class="figures")", size_charts(study));
  html += source_view(study, report);
  std::string others;
  for (const RankedCase& ranked : study.cases) {
    if (ranked.measure == Measure::none || std::ranges::count(leading, &ranked) != 0) continue;
    others += folded_case(ranked, study);
  }
  if (!others.empty()) html += "<h3>Other cases</h3>" + others;
  html += "<h3>Verdicts and agreement</h3>" + verdict_matrix(study) + outputs(study);
  return wrap(fmt::format(R"(section id="study-{}")", index), html) + "\n";
}

}  // namespace kstudy::html
