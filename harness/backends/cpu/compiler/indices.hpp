// Puts a check around each index into a local, member or constant array.
#pragma once

#include "harness/backends/cpu/compiler/tokens.hpp"

namespace kstudy::emulator {

void check_indices(Tokens& tokens);

}  // namespace kstudy::emulator
