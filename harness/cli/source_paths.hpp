#pragma once

#include "reports/report.hpp"

namespace kstudy {

// Names a built-in variant's lines as "variants/...", wherever it was compiled, and takes their
// text from the installed copy if the source folder is gone.
void relocate_sources(Result& result);

// Adds the text of each file that the results name, so that a page needs no source tree.
void attach_sources(Report& report);

}  // namespace kstudy
