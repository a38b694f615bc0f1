#pragma once

#include <string>

#include "reports/report.hpp"

namespace kstudy {

// What `kstudy run` prints: the comparisons, the verdicts, the failures and a closing count.
std::string render_table(const Report& report);

// The same page as Markdown.
std::string render_markdown(const Report& report);

}  // namespace kstudy
