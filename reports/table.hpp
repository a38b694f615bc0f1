#pragma once

#include <string>

#include "reports/report.hpp"

namespace kstudy {

// What `kstudy run` prints: the comparisons, the verdicts, the failures and a closing count.
std::string render_table(const Report& report);

}  // namespace kstudy
