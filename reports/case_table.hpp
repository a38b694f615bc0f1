// One case's ranking as a table.
#pragma once

#include <string>

#include "reports/document.hpp"
#include "reports/ranking.hpp"

namespace kstudy {

// "8192x8192 f32, cold cache", or "256x256 f32, as modelled for an H100 (...)".
std::string case_heading(const RankedCase& ranked);

// A row for each of ranked.standings: times where the case was timed, or else counters.
Table case_table(const RankedCase& ranked, const std::string& baseline);

// "best configuration of tuned: ...", for each variant that was swept.
std::vector<std::string> best_configurations(const RankedCase& ranked);

// "passed", "skipped" or "FAILED: race, wrong_result"
std::string verdict_text(const Result& result);
std::string finding_kinds(const Result& result);

}  // namespace kstudy
