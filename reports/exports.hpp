// The report in formats that other programs read.
#pragma once

#include <string>

#include "reports/report.hpp"

namespace kstudy {

// A row for each result.
std::string render_csv(const Report& report);

// Google Benchmark's JSON, with up to 25 samples of each result as its repetitions.
std::string render_gbench(const Report& report);

}  // namespace kstudy
