#include "reports/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "reports/case_table.hpp"
#include "reports/change.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

constexpr std::array<const char*, 4> trend_names{"slower", "faster", "unsure", "same"};

// One result in the two reports; either side may be null.
struct Pair {
  const Result* before = nullptr;
  const Result* after = nullptr;
};

std::vector<Pair> pair_up(const Report& before, const Report& after) {
  std::vector<Pair> pairs;
  // A multimap, so that a result that is there twice cannot hide its twin.
  std::multimap<std::string, std::size_t> unmatched;
  for (const Result& result : after.results) {
    unmatched.emplace(result_name(result), pairs.size());
    pairs.push_back({.after = &result});
  }
  for (const Result& result : before.results) {
    const auto [match, end] = unmatched.equal_range(result_name(result));
    if (match == end) {
      pairs.push_back({.before = &result});
    } else {
      pairs[match->second].before = &result;
      unmatched.erase(match);
    }
  }
  return pairs;
}

enum Event {
  began_to_fail,
  still_fails,
  fixed,
  now_skipped,
  untimed,
  appeared,
  vanished,
  no_event
};

constexpr std::array<const char*, no_event> event_names{"began to fail",
                                                        "still failing",
                                                        "no longer failing",
                                                        "now skipped",
                                                        "timed in one report only",
                                                        "appeared",
                                                        "vanished"};

Event event_of(const Pair& pair) {
  if (pair.after == nullptr) return vanished;
  const bool failed_before = pair.before != nullptr && pair.before->status == Status::failed;
  if (pair.after->status == Status::failed) return failed_before ? still_fails : began_to_fail;
  if (pair.before == nullptr) return appeared;
  if (pair.after->status == Status::skipped) {
    return pair.before->status == Status::skipped ? no_event : now_skipped;
  }
  if (pair.before->status != Status::passed) return failed_before ? fixed : appeared;
  const bool timed_alike =
      (timing_of(*pair.before) == nullptr) == (timing_of(*pair.after) == nullptr);
  return timed_alike ? no_event : untimed;
}

std::string event_line(const Pair& pair) {
  const Result& result = pair.after != nullptr ? *pair.after : *pair.before;
  const std::string line = result_name(result);
  if (result.status == Status::skipped) return line + " (skipped: " + result.reason + ")";
  return result.status == Status::failed ? line + " (" + verdict_text(result) + ")" : line;
}

struct Differences {
  Table times{.columns = {{"study"},
                          {"case"},
                          {"variant"},
                          {"old", Column::number},
                          {"new", Column::number},
                          {"change", Column::number},
                          {"interval", Column::number},
                          {"verdict"}}};
  Table costs{.columns = {{"study"},
                          {"case"},
                          {"variant"},
                          {"old", Column::number},
                          {"new", Column::number},
                          {"change", Column::number},
                          {"verdict"}}};
  std::array<std::vector<std::string>, no_event> events{};
  std::array<std::size_t, trend_names.size()> trends{};
  std::size_t regressions = 0;
  std::set<std::string> warnings{};
};

double launches_of(const Result& result) {
  double launches = 0;
  for (const KernelResources& kernel : result.resources) launches += kernel.launches;
  return std::max(launches, 1.0);
}

std::string case_key(const Result& result) { return case_name(result.study, result.problem); }

// By case_key.
std::map<std::string, double> machine_drifts(const std::vector<Pair>& pairs) {
  std::map<std::string, double> drifts;
  for (const auto [before, after] : pairs) {
    if (before == nullptr || after == nullptr || after->role != Role::ceiling) continue;
    if (timing_of(*before) == nullptr || timing_of(*after) == nullptr) continue;
    drifts[case_key(*after)] = machine_drift_percent(*timing_of(*before), *timing_of(*after));
  }
  return drifts;
}

void add_times(Differences& found, const Result& result, const Timing& before, const Timing& after,
               const Drift& drift, double threshold_percent) {
  const Change change = change_between(before, after, drift, threshold_percent);
  std::string verdict = trend_names[static_cast<std::size_t>(change.trend)];
  if (result.role == Role::ceiling) {
    // No edit to a kernel changes a ceiling, so its change tells of the machine.
    verdict += " (a ceiling: not counted)";
    if (change.regression ||
        (change.trend == Trend::faster && -change.percent > threshold_percent)) {
      found.warnings.insert(
          "a ceiling moved by more than the threshold, so the machine itself changed");
    }
  } else {
    ++found.trends[static_cast<std::size_t>(change.trend)];
    if (change.regression) {
      ++found.regressions;
      verdict += ": REGRESSION";
    }
  }
  if (before.samples_us.empty() || after.samples_us.empty()) {
    found.warnings.insert("some results have no samples, so their intervals may be too narrow");
  }
  found.times.rows.push_back(
      {result.study, case_label(result.problem), result.variant, time_text(before.median_us),
       time_text(after.median_us), fmt::format("{:+.1f}%", change.percent),
       fmt::format("{:+.1f}% to {:+.1f}%", change.low_percent, change.high_percent), verdict});
}

void add_costs(Differences& found, const Result& result, const Counters& before,
               const Counters& after, std::optional<double> threshold_percent) {
  const double old_cost = before.modelled_cost;
  const double new_cost = after.modelled_cost;
  if (before.predicts_a_time() != after.predicts_a_time()) return;  // the units differ
  if (before.shape != after.shape || !(old_cost > 0 && new_cost > 0) || old_cost == new_cost)
    return;
  const double percent = 100 * (new_cost / old_cost - 1);
  const bool regression = threshold_percent && percent > *threshold_percent;
  if (regression) ++found.regressions;
  found.costs.rows.push_back({result.study, case_label(result.problem), result.variant,
                              number_text(old_cost), number_text(new_cost),
                              fmt::format("{:+.1f}%", percent), regression ? "REGRESSION" : ""});
}

Differences differences(const Report& before, const Report& after, double threshold_percent,
                        bool strict) {
  Differences found;
  bool any_in_both = false;
  const auto check_devices = [&](const Environment& old_one, const Environment& new_one) {
    if (device_label(old_one) == device_label(new_one)) return;
    found.warnings.insert(fmt::format("the devices differ: {} then, {} now", device_label(old_one),
                                      device_label(new_one)));
  };
  check_devices(before.environment, after.environment);
  const std::vector<Pair> pairs = pair_up(before, after);
  std::map<std::string, double> machine = machine_drifts(pairs);
  for (const Pair& pair : pairs) {
    if (const Event event = event_of(pair); event != no_event)
      found.events[event].push_back(event_line(pair));
    if (pair.before == nullptr || pair.after == nullptr) continue;
    any_in_both = true;
    check_devices(environment_of(*pair.before, before), environment_of(*pair.after, after));
    const Timing* old_timing = timing_of(*pair.before);
    const Timing* new_timing = timing_of(*pair.after);
    const auto& old_counters = pair.before->counters;
    const auto& new_counters = pair.after->counters;
    if (old_timing != nullptr && new_timing != nullptr) {
      // The fewer, so that added launches do not excuse their own cost.
      const double launches = std::min(launches_of(*pair.before), launches_of(*pair.after));
      const Drift drift{launches,
                        pair.after->role == Role::ceiling ? 0 : machine[case_key(*pair.after)]};
      add_times(found, *pair.after, *old_timing, *new_timing, drift, threshold_percent);
    } else if (old_counters && new_counters) {
      add_costs(found, *pair.after, *old_counters, *new_counters,
                strict ? std::optional(threshold_percent) : std::nullopt);
    }
  }
  if (!any_in_both) found.warnings.insert("the reports have no result in common");
  if (before.partial) found.warnings.insert("the old report is partial");
  if (after.partial) found.warnings.insert("the new report is partial");
  for (const std::string& warning : before.warnings)
    found.warnings.insert("old report: " + warning);
  for (const std::string& warning : after.warnings) found.warnings.insert("new report: " + warning);
  return found;
}

std::string side_line(const char* side, const Environment& environment) {
  std::string line = fmt::format("{}: {}", side, device_label(environment));
  if (!environment.commit.empty()) line += ", commit " + environment.commit;
  return environment.date.empty() ? line : line + ", " + environment.date;
}

// Only what occurred, so that a search of the output for "slower" means something.
std::string closing_line(const Differences& found, double threshold_percent) {
  std::vector<std::string> counts;
  for (std::size_t i = 0; i < trend_names.size(); ++i) {
    if (found.trends[i] > 0)
      counts.push_back(fmt::format("{} {}", found.trends[i], trend_names[i]));
  }
  if (counts.empty()) counts.emplace_back("no times to compare");
  for (std::size_t i = 0; i < event_names.size(); ++i) {
    if (found.events[i].empty()) continue;
    counts.push_back(fmt::format("{} {}", found.events[i].size(), event_names[i]));
  }
  return fmt::format("{}; {} past {}%", joined(counts), counted(found.regressions, "regression"),
                     short_number_text(threshold_percent));
}

}  // namespace

Comparison compare(const Report& before, const Report& after, double threshold_percent,
                   bool strict) {
  const Differences found = differences(before, after, threshold_percent, strict);
  Document page{{Block::paragraph, side_line("old", before.environment)},
                {Block::paragraph, side_line("new", after.environment)}};
  if (!found.times.rows.empty()) {
    page.push_back({Block::subheading, "times"});
    page.push_back({.kind = Block::table, .cells = found.times});
  }
  if (!found.costs.rows.empty()) {
    page.push_back({Block::subheading, "modelled costs that changed (a model, not a time)"});
    page.push_back({.kind = Block::table, .cells = without_empty_columns(found.costs)});
  }
  for (std::size_t i = 0; i < event_names.size(); ++i) {
    if (!found.events[i].empty()) page.push_back({Block::subheading, event_names[i]});
    for (const std::string& line : found.events[i]) page.push_back({Block::item, line});
  }
  for (const std::string& warning : found.warnings)
    page.push_back({Block::paragraph, "warning: " + warning});
  page.push_back({Block::paragraph, closing_line(found, threshold_percent)});
  const auto any = [&](Event event) { return !found.events[event].empty(); };
  const bool lost = any(vanished) || any(now_skipped);
  return {page, found.regressions > 0 || any(began_to_fail) || (strict && lost)};
}

}  // namespace kstudy
