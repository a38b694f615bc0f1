#pragma once

#include "reports/report.hpp"

namespace kstudy {

// What `kstudy check` prints last: a line for each kernel, and the verdict.
std::string summary(const Report& report);

}  // namespace kstudy
