#pragma once

#include "reports/report.hpp"

namespace kstudy {

// Names a built-in variant's lines as "variants/...", wherever it was compiled, and takes their
// text from the installed copy if the source folder is gone.
void relocate_sources(Result& result);

}  // namespace kstudy
