#include "reports/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace kstudy {
namespace {

constexpr double unmeasured = HUGE_VAL;

double measured(const Result& result, Measure measure) {
  if (measure == Measure::time) {
    const Timing* timing = timing_of(result);
    return timing != nullptr ? timing->median_us : unmeasured;
  }
  if (result.status != Status::passed || !result.counters) return unmeasured;
  return result.counters->modelled_cost > 0 ? result.counters->modelled_cost : unmeasured;
}

bool is_tie(const Result& better, const Result& worse, Measure measure) {
  const double gap = measured(worse, measure) - measured(better, measure);
  if (measure != Measure::time) {
    const bool is_a_time = better.counters && better.counters->predicts_a_time();
    return gap <= (is_a_time ? modelled_tie : 0) * measured(better, measure);
  }
  return gap < tie_us || timing_of(worse)->low_us <= timing_of(better)->high_us;
}

Measure measure_of(const RankedCase& ranked) {
  Measure measure = Measure::none;
  for (const Standing& standing : ranked.standings) {
    const Result& result = *standing.result;
    if (result.role == Role::ceiling) continue;
    if (timing_of(result) != nullptr) return Measure::time;
    if (result.counters) measure = Measure::modelled_cost;
  }
  return measure;
}

// `failed` names the variants that failed some case. Such a one wins none as a combination of
// --tune, nor where its values were not checked.
void order(RankedCase& ranked, const std::string& baseline_name,
           const std::set<std::string>& failed) {
  const Measure measure = ranked.measure = measure_of(ranked);
  const auto value_of = [&](const Result& result) {
    const bool needs_a_record = result.sampled || !result.macros.empty();
    return needs_a_record && failed.contains(result.variant) ? unmeasured
                                                             : measured(result, measure);
  };
  std::ranges::stable_sort(ranked.standings, {}, [&](const Standing& standing) {
    return std::pair(standing.result->role != Role::ceiling, value_of(*standing.result));
  });
  const auto baseline = std::ranges::find_if(
      ranked.standings, [&](const Standing& s) { return s.result->variant == baseline_name; });
  const double baseline_value =
      baseline == ranked.standings.end() ? unmeasured : measured(*baseline->result, measure);

  // Ties do not chain: each result is held against the best of the group before it.
  Standing* leader = nullptr;
  int place = 0;
  for (Standing& standing : ranked.standings) {
    const Result& result = *standing.result;
    const double value = value_of(result);
    if (value == unmeasured) continue;
    if (result.role == Role::ceiling) {
      if (ranked.ceiling == nullptr && measure == Measure::time) ranked.ceiling = &result;
    } else if (++place > 1 && is_tie(*leader->result, result, measure)) {
      standing.rank = leader->rank;
      standing.tied = leader->tied = true;
    } else {
      standing.rank = place;
      leader = &standing;
    }
    if (ranked.ceiling != nullptr) {
      standing.percent_of_ceiling = 100 * measured(*ranked.ceiling, measure) / value;
    }
    if (baseline_value != unmeasured) standing.gain = baseline_value / value;
  }
}

}  // namespace

const Timing* timing_of(const Result& result) {
  if (result.status != Status::passed || !result.timing) return nullptr;
  const Timing& timing = *result.timing;
  return timing.median_us > 0 && std::isfinite(timing.median_us) ? &timing : nullptr;
}

const Environment& environment_of(const Result& result, const Report& report) {
  const std::size_t part = result.part.value_or(report.parts.size());
  return part < report.parts.size() ? report.parts[part] : report.environment;
}

std::vector<RankedStudy> rank(const Report& report) {
  std::vector<RankedStudy> studies;
  std::map<std::string, std::size_t> study_places;
  std::map<std::pair<std::size_t, std::string>, std::size_t> case_places;
  std::set<std::pair<std::size_t, std::string>> variants;
  std::map<std::string, std::set<std::string>> failed;
  for (const Result& result : report.results) {
    const std::size_t s = study_places.try_emplace(result.study, studies.size()).first->second;
    if (s == studies.size()) studies.push_back({.name = result.study});
    RankedStudy& study = studies[s];
    const std::string id = case_id(result);
    const std::size_t c = case_places.try_emplace({s, id}, study.cases.size()).first->second;
    if (c == study.cases.size()) study.cases.push_back({.id = id, .problem = &result.problem});
    study.cases[c].standings.push_back({.result = &result});
    if (result.status == Status::failed) failed[result.study].insert(result.variant);
    if (result.role != Role::ceiling && variants.emplace(s, result.variant).second) {
      study.variants.push_back(result.variant);
    }
  }
  for (RankedStudy& study : studies) {
    const auto named = report.baselines.find(study.name);
    study.baseline = named != report.baselines.end() ? named->second : "naive";
    for (RankedCase& ranked : study.cases) order(ranked, study.baseline, failed[study.name]);
  }
  return studies;
}

std::vector<const Standing*> winners(const RankedCase& ranked) {
  std::vector<const Standing*> best;
  for (const Standing& standing : ranked.standings) {
    if (standing.rank == 1) best.push_back(&standing);
  }
  return best;
}

std::vector<const RankedCase*> leading_cases(const RankedStudy& study) {
  std::vector<const RankedCase*> cases;
  for (const RankedCase& ranked : study.cases) {
    if (!winners(ranked).empty()) cases.push_back(&ranked);
  }
  std::ranges::stable_sort(cases, std::greater{}, [](const RankedCase* ranked) {
    return std::pair(ranked->measure == Measure::time, element_count(ranked->problem->shape));
  });
  std::set<std::string> ops;
  std::erase_if(cases,
                [&](const RankedCase* ranked) { return !ops.insert(ranked->problem->op).second; });
  return cases;
}

const RankedCase* leading_case(const RankedStudy& study) {
  const std::vector<const RankedCase*> cases = leading_cases(study);
  return cases.empty() ? nullptr : cases.front();
}

std::vector<std::vector<const Result*>> agreeing_groups(const RankedCase& ranked) {
  std::vector<std::vector<const Result*>> groups;
  std::map<std::string, std::size_t> places;
  for (const Standing& standing : ranked.standings) {
    const Result& result = *standing.result;
    if (result.role == Role::ceiling || result.status != Status::passed) continue;
    if (result.output_digest.empty()) continue;
    const std::size_t place = places.try_emplace(result.output_digest, groups.size()).first->second;
    if (place == groups.size()) groups.emplace_back();
    groups[place].push_back(&result);
  }
  std::ranges::stable_sort(groups, std::greater{}, [](const auto& group) { return group.size(); });
  return groups;
}

std::vector<std::optional<double>> percents_of_ceiling(const Report& report) {
  std::vector<std::optional<double>> percents(report.results.size());
  for (const RankedStudy& study : rank(report)) {
    for (const RankedCase& ranked : study.cases) {
      for (const Standing& standing : ranked.standings) {
        percents[standing.result - report.results.data()] = standing.percent_of_ceiling;
      }
    }
  }
  return percents;
}

}  // namespace kstudy
