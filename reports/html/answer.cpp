#include <fmt/core.h>

#include <algorithm>

#include "reports/case_table.hpp"
#include "reports/html/markup.hpp"
#include "reports/html/sections.hpp"
#include "reports/names.hpp"
#include "reports/verdicts.hpp"
#include "reports/wording.hpp"

namespace kstudy::html {
namespace {

constexpr std::size_t most_names_in_a_line = 4;

std::string first_few(std::vector<std::string> names) {
  if (names.size() <= most_names_in_a_line) return joined(names);
  const std::size_t rest = names.size() - most_names_in_a_line + 1;
  names.resize(most_names_in_a_line - 1);
  return fmt::format("{} and {} more", joined(names), rest);
}

std::string verdict_banner(const Report& report, const std::vector<RankedStudy>& studies) {
  const Tally all = tally(report);
  const std::string counts =
      fmt::format("{} passed, {} failed, {} skipped.", all.passed, all.failed, all.skipped);
  if (all.failed == 0) {
    return wrap(all.passed > 0 ? R"(p class="banner good")" : R"(p class="banner warn")",
                element("b", all.passed > 0 ? "Nothing failed." : "Nothing ran.") + " " + counts);
  }
  std::vector<std::string> names;
  for (const RankedStudy& study : studies) {
    for (const Failures& failed : failures_of(study))
      names.push_back(study.name + " " + failed.variant);
  }
  return wrap(R"(p class="banner bad")", element("b", "Failed: " + first_few(names) + ".") + " " +
                                             counts +
                                             R"( <a href="#failures">See the findings</a>)");
}

// How the winner of the leading case does against the others, there and elsewhere.
std::vector<std::string> margins(const RankedStudy& study, const RankedCase& leading,
                                 const Standing& best) {
  const bool timed = leading.measure == Measure::time;
  std::vector<std::string> lines;
  const bool baseline_wins = std::ranges::any_of(winners(leading), [&](const Standing* winner) {
    return winner->result->variant == study.baseline;
  });
  if (best.gain && !baseline_wins) {
    lines.push_back(fmt::format("{}× {} {}", number_text(*best.gain),
                                timed ? "as fast as" : "cheaper than", study.baseline));
  }
  for (const Standing& other : leading.standings) {
    if (!timed || other.rank <= 1 || other.result->role != Role::vendor ||
        other.result->variant == study.baseline)
      continue;
    const double ratio = timing_of(*other.result)->median_us / timing_of(*best.result)->median_us;
    lines.push_back(fmt::format("{}× as fast as {}", number_text(ratio), other.result->variant));
  }
  std::size_t cases = 0;
  std::size_t won = 0;
  std::size_t failed = 0;
  for (const RankedCase& ranked : study.cases) {
    if (ranked.measure == leading.measure) ++cases;
    for (const Standing& standing : ranked.standings) {
      if (standing.result->variant != best.result->variant) continue;
      if (ranked.measure == leading.measure && standing.rank == 1) ++won;
      if (standing.result->status == Status::failed) ++failed;
    }
  }
  if (cases > 1)
    lines.push_back(
        fmt::format("{} leads or ties on {} of {} cases", best.result->variant, won, cases));
  if (failed > 0)
    lines.push_back(fmt::format("but {} FAILED {}", best.result->variant, counted(failed, "case")));
  return lines;
}

std::string winner_lines(const RankedStudy& study) {
  const RankedCase* leading = leading_case(study);
  if (leading == nullptr)
    return element("p", "Not ranked: no result that passed was timed or modelled.");
  const std::vector<const Standing*> best = winners(*leading);
  std::vector<std::string> names;
  names.reserve(best.size());
  for (const Standing* standing : best) names.push_back(standing->result->variant);

  std::string figure = "lowest modelled cost (a model, not a time)";
  if (const Timing* timing = timing_of(*best[0]->result)) {
    const auto percent = best[0]->percent_of_ceiling;
    figure = percent ? element("b", fmt::format("{:.1f}%", *percent)) + " of ceiling"
                     : element("b", time_text(timing->median_us));
    figure += " · " + number_text(timing->gb_per_s) + " GB/s";
  }
  return element(R"(p class="winner")", first_few(names) + (best.size() > 1 ? " (tie)" : "")) +
         wrap("p", figure) + element("small", "on " + case_label(*leading->problem)) +
         list(margins(study, *leading, *best[0]));
}

std::string failure(const Result& result, bool open) {
  std::string html;
  for (const Finding& finding : result.findings) {
    html += wrap(R"(p class="finding")",
                 element("b", name_of(finding.kind)) + " " + escaped(finding.message));
    if (const std::string code = source_lines(finding); !code.empty()) html += element("pre", code);
  }
  if (!result.findings.empty()) {
    html += element("p", fmt::format("Usual fix: {}", usual_fix(result.findings.front().kind)));
  }
  if (!result.repeat.empty())
    html += element("small", "To repeat it:") + element("pre", result.repeat);
  const std::string macros = result.macros.empty() ? "" : " with " + macro_flags(result.macros);
  return folded(case_label(result.problem) + macros + ": " + finding_kinds(result), html, open);
}

}  // namespace

std::string answer(const Report& report, const std::vector<RankedStudy>& studies) {
  std::string html = verdict_banner(report, studies);
  if (report.partial) {
    html +=
        R"(<p class="banner warn"><b>This report is partial:</b> some results are missing.</p>)";
  }
  std::string cards;
  for (std::size_t i = 0; i < studies.size(); ++i) {
    cards += wrap(fmt::format(R"(a class="card" href="#study-{}")", i),
                  element("h2", studies[i].name) + winner_lines(studies[i])) +
             "\n";
  }
  html += wrap(R"(nav class="cards")", cards);
  if (!report.warnings.empty()) {
    html += wrap(R"(div class="banner warn")",
                 element("b", counted(report.warnings.size(), "warning")) + list(report.warnings));
  }
  return wrap(R"(section id="answer")", html);
}

std::string failures(const std::vector<RankedStudy>& studies) {
  constexpr std::size_t most_unfolded = 2;
  std::string html;
  for (const RankedStudy& study : studies) {
    for (const Failures& failed : failures_of(study)) {
      const std::size_t shown = std::min(failed.distinct, most_unfolded);
      std::string first;
      std::string rest;
      for (std::size_t i = 0; i < failed.results.size(); ++i) {
        (i < shown ? first : rest) += failure(*failed.results[i], i < shown);
      }
      if (!rest.empty()) rest = folded(counted(failed.results.size() - shown, "more case"), rest);
      html += wrap(R"(article class="failure")",
                   element("h3", study.name + " " + failed.variant) + first.append(rest));
    }
  }
  return html.empty() ? "" : wrap(R"(section id="failures")", "<h2>Failures</h2>" + html);
}

}  // namespace kstudy::html
