// A finding as a compiler would print it, so that editors and CI systems can follow it.
#pragma once

#include <string>

#include "base/finding.hpp"

namespace kstudy {

// "saxpy.cu:12:5": the last site that is known, or else "kstudy".
std::string location_text(const Finding& finding);
// "saxpy.cu:12:5: error: race: MESSAGE"
std::string headline(const Finding& finding, bool is_warning);
// The headline, the lines that it is about and, for an error in a kernel, the usual fix.
std::string diagnostic(const Finding& finding, bool is_warning);

}  // namespace kstudy
