#pragma once

#include <string>
#include <vector>

#include "harness/flags/options.hpp"

namespace kstudy {

// `command` is the whole command line, from the program's name and "run" on.
int run_command(const RunOptions& options, const std::vector<std::string>& command);

}  // namespace kstudy
