// --with: compiles users' files into libraries for a worker, and caches them by content.
#pragma once

#include <string>
#include <vector>

#include "harness/cli/installation.hpp"

namespace kstudy {

// Returns one library for each distinct file. The compiler's messages go to standard error.
// Throws UserError or Interrupted.
std::vector<std::string> compile_user_files(const std::vector<std::string>& files,
                                            const Backend& backend, std::size_t lanes);

}  // namespace kstudy
