#pragma once

#include <string>

#include "reports/report.hpp"

namespace kstudy {

// JUnit's XML: a suite for each study, and a test for each variant on each case.
std::string render_junit(const Report& report);

}  // namespace kstudy
