#include "reports/case_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "reports/counts.hpp"
#include "reports/names.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

using Row = std::vector<std::string>;

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

std::string gain_text(const Standing& standing) {
  return standing.gain ? number_text(*standing.gain) + "x" : "";
}

Row timing_cells(const Standing& standing) {
  const Timing* timing = timing_of(*standing.result);
  if (timing == nullptr) return {};
  const double spread = 50 * (timing->high_us - timing->low_us) / timing->median_us;
  return {time_text(timing->median_us),
          spread > 0 || !timing->samples_us.empty() ? fmt::format("±{:.2f}%", spread) : "",
          number_text(timing->gb_per_s, 4),
          standing.percent_of_ceiling ? fmt::format("{:.1f}", *standing.percent_of_ceiling) : "",
          gain_text(standing)};
}

Row model_cells(const Standing& standing) {
  if (standing.result->status != Status::passed || !standing.result->counters) return {};
  const Counters& counters = *standing.result->counters;
  const Counts& total = counters.total;
  return {standing.rank > 0 ? cost_text(counters) : "",
          gain_text(standing),
          counters.predicts_a_time() ? std::string(name_of(counters.bottlenecks[0].limit)) : "",
          traffic_text(counters),
          coalescing_text(total.loads),
          coalescing_text(total.stores),
          conflict_text(total),
          count_text(total.atomics),
          counters.launches > 1 ? std::to_string(counters.launches) : ""};
}

}  // namespace

std::string case_heading(const RankedCase& ranked) {
  std::string label = case_label(*ranked.problem);
  if (ranked.measure == Measure::time) {
    return label + (ranked.problem->cache == "cold" ? ", cold cache" : "");
  }
  if (ranked.measure == Measure::none) return label;
  const auto counted = std::ranges::find_if(ranked.standings, [](const Standing& standing) {
    return standing.result->counters.has_value();
  });
  const auto& counters =
      (counted == ranked.standings.end() ? ranked.standings.front() : *counted).result->counters;
  const bool elsewhere = counters && counters->shape != ranked.problem->shape;
  return label + (elsewhere ? ", counted on " + shape_text(counters->shape) : "") +
         (counters && counters->predicts_a_time()
              ? ", as modelled for an H100 (a model, not a measurement)"
              : ", by modelled cost (a model, not a time)");
}

Table case_table(const RankedCase& ranked, const std::string& baseline) {
  Table table{.columns = {{"rank"}, {"variant"}, {"verdict"}}};
  const bool timed = ranked.measure == Measure::time;
  if (timed) {
    append(table.columns, {{"time", Column::number},
                           {"95% CI", Column::number},
                           {"GB/s", Column::number},
                           {"% of ceiling", Column::number},
                           {"vs " + baseline, Column::number}});
  } else {
    append(table.columns, {{"modelled", Column::number},
                           {"vs " + baseline, Column::number},
                           {"limit"},
                           {"traffic", Column::number},
                           {"load efficiency", Column::number},
                           {"store efficiency", Column::number},
                           {"conflict", Column::number},
                           {"atomics", Column::number},
                           {"launches", Column::number}});
  }
  for (const Standing& standing : ranked.standings) {
    const Result& result = *standing.result;
    const bool is_ceiling = result.role == Role::ceiling && result.variant != "ceiling";
    Row row{standing.rank == 0 ? "" : std::to_string(standing.rank) + (standing.tied ? " tie" : ""),
            result.variant + (is_ceiling ? " (ceiling)" : ""),
            result.status == Status::failed ? "FAILED" : verdict_text(result)};
    append(row, timed ? timing_cells(standing) : model_cells(standing));
    row.resize(table.columns.size());
    table.rows.push_back(row);
  }
  return without_empty_columns(table);
}

std::vector<std::string> best_configurations(const RankedCase& ranked) {
  std::vector<std::string> lines;
  std::set<std::string> named;
  for (const Standing& standing : ranked.standings) {
    const Result& result = *standing.result;
    if (standing.rank == 0 || result.configuration_of.empty()) continue;
    if (!named.insert(result.configuration_of).second) continue;
    const auto own = std::ranges::find(ranked.standings, result.configuration_of,
                                       [](const Standing& other) { return other.result->variant; });
    // A tie that was measured still tells which configuration a variant has picked.
    const bool modelled = ranked.measure != Measure::time;
    if (own != ranked.standings.end() && own->rank != 0 &&
        (own->rank < standing.rank ||
         (own->rank == standing.rank && modelled && result.macros.empty()))) {
      lines.push_back(fmt::format("no configuration of {} beats its own launch{}",
                                  result.configuration_of, modelled ? " in the model" : ""));
      continue;
    }
    const auto ties = std::ranges::count_if(ranked.standings, [&](const Standing& other) {
      return other.rank == standing.rank &&
             other.result->configuration_of == result.configuration_of;
    });
    if (ties > 1 && modelled) {
      lines.push_back(
          fmt::format("the model cannot tell {} configurations of {} apart; time them on a GPU",
                      ties, result.configuration_of));
      continue;
    }
    lines.push_back(fmt::format("best configuration of {}{}: {}{}", result.configuration_of,
                                modelled ? " in the model" : "",
                                result.macros.empty() ? result.variant : macro_flags(result.macros),
                                ties > 1 ? ", tied with " + counted(ties - 1, "other") : ""));
  }
  return lines;
}

std::string finding_kinds(const Result& result) {
  std::set<FindingKind> kinds;
  for (const Finding& finding : result.findings) kinds.insert(finding.kind);
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const FindingKind kind : kinds) names.emplace_back(name_of(kind));
  return joined(names);
}

std::string verdict_text(const Result& result) {
  if (result.status == Status::passed && result.sampled) return "passed (sampled)";
  if (result.status != Status::failed) return std::string(name_of(result.status));
  return result.findings.empty() ? "FAILED" : "FAILED: " + finding_kinds(result);
}

}  // namespace kstudy
