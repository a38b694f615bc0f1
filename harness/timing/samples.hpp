// From samples to a median with its interval, and the rules for having enough of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reports/report.hpp"

namespace kstudy {

Timing summarize(const std::vector<double>& samples_us, std::uint64_t bytes);

// The interval is narrow enough to stop sampling.
bool is_settled(const Timing& timing);

// The interval is too wide for a ranking to mean much.
bool is_noisy(const Timing& timing);

}  // namespace kstudy
