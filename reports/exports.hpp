// The report in formats that other programs read.
#pragma once

#include <string>

#include "reports/report.hpp"

namespace kstudy {

// A row for each result.
std::string render_csv(const Report& report);

// Google Benchmark's JSON, with a repetition for each sample.
std::string render_gbench(const Report& report);

}  // namespace kstudy
