// Finds a 32-bit index that wraps on its way to an address. That takes a buffer of 2 GiB or more.
#pragma once

#include "emulator/machine/wave.hpp"

namespace kstudy::emulator {

void note_wrap(Wave& wave, const Instruction& instruction);
void check_wraps(Wave& wave, const Instruction& instruction);

}  // namespace kstudy::emulator
