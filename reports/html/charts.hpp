// SVG charts. Their x coordinates are percentages, so text keeps its size at any width.
#pragma once

#include <string>

#include "reports/ranking.hpp"

namespace kstudy::html {

// A bar a variant: bandwidth against the ceiling with intervals, or else modelled cost.
std::string bar_chart(const RankedCase& ranked);

// Bandwidth against size: a figure for each type and operation that was timed at several sizes.
std::string size_charts(const RankedStudy& study);

}  // namespace kstudy::html
