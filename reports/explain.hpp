#pragma once

#include "reports/report.hpp"

namespace kstudy {

// Gives each variant's passed result that has counters or timing one sentence on what limits it.
// The sentence comes from the numbers alone, never from a name.
void explain(Report& report);

}  // namespace kstudy
