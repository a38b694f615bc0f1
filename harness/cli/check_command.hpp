// `kstudy check` and `kstudy cc`: whole programs on the emulator.
#pragma once

#include "harness/flags/command_line.hpp"

namespace kstudy {

int check_command(const CheckOptions& options, const std::vector<std::string>& command);
// Becomes the emulator's compiler. Throws UserError if it cannot.
int cc_command(const CcOptions& options);

}  // namespace kstudy
