// Which bits of an arithmetic result are undefined, given those of its operands.
#pragma once

#include "emulator/machine/wave.hpp"

namespace kstudy::emulator {

void follow_undefined_bits(const Wave& wave, const Instruction& instruction, Lanes lanes);

}  // namespace kstudy::emulator
