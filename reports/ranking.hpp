// A report's results by study and case, and their order within a case.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/report.hpp"

namespace kstudy {

// Times closer than this are a tie, however narrow their intervals.
inline constexpr double tie_us = 0.1;

// Likewise for predicted times, as a share of the shorter: about the model's own error.
inline constexpr double modelled_tie = 0.15;

// What a case's results are ordered by.
enum class Measure { none, time, modelled_cost };

struct Standing {
  const Result* result = nullptr;
  int rank = 0;  // from 1; 0 for a ceiling and for a result that lacks the measure
  bool tied = false;
  std::optional<double> percent_of_ceiling{};
  std::optional<double> gain{};  // the baseline's time or cost over this result's
};

struct RankedCase {
  std::string id{};
  const Case* problem = nullptr;
  Measure measure = Measure::none;
  const Result* ceiling = nullptr;    // the fastest timed one
  std::vector<Standing> standings{};  // ceilings, then the ranked from best to worst, then the rest
};

struct RankedStudy {
  std::string name{};
  std::string baseline{};
  std::vector<std::string> variants{};  // without the ceilings
  std::vector<RankedCase> cases{};
};

// Studies, variants and cases keep the report's order. The answer points into `report`.
std::vector<RankedStudy> rank(const Report& report);

// The timing of a result that passed and has a usable one, or null.
const Timing* timing_of(const Result& result);

// Where a result was measured: in a merged report, its part's environment.
const Environment& environment_of(const Result& result, const Report& report);

// Those of rank 1.
std::vector<const Standing*> winners(const RankedCase& ranked);

// The case that speaks for a study: the largest that is timed, or else modelled. May be null.
const RankedCase* leading_case(const RankedStudy& study);
// The same for each of its operations, with leading_case() first.
std::vector<const RankedCase*> leading_cases(const RankedStudy& study);

// The passed variants of a case in groups whose outputs agree bit for bit, the largest first.
std::vector<std::vector<const Result*>> agreeing_groups(const RankedCase& ranked);

// One for each of report.results.
std::vector<std::optional<double>> percents_of_ceiling(const Report& report);

}  // namespace kstudy
