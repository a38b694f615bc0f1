// The parts of the page, in the order in which it shows them.
#pragma once

#include <string>
#include <vector>

#include "reports/ranking.hpp"

namespace kstudy::html {

// Who failed, and each study's winner. A study's card links to the element "study-INDEX".
std::string answer(const Report& report, const std::vector<RankedStudy>& studies);

// Every finding, with its source lines.
std::string failures(const std::vector<RankedStudy>& studies);

// Charts and rankings, then the four parts below.
std::string study_section(const RankedStudy& study, std::size_t index, const Report& report);

// Each variant's files, with its counters and findings beside their lines.
std::string source_view(const RankedStudy& study, const Report& report);

// The verdict of each variant on each case, and which outputs agree.
std::string verdict_matrix(const RankedStudy& study);
std::string counters(const RankedCase& ranked);
std::string resources(const RankedCase& ranked);

}  // namespace kstudy::html
