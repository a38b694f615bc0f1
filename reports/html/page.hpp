#pragma once

#include <string>

#include "reports/report.hpp"

namespace kstudy {

// One page with no script, which needs no other file and no network.
std::string render_html(const Report& report);

}  // namespace kstudy
