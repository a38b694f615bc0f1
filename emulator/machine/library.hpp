// What a kernel gets from the C library: malloc, free, printf and assert.
#pragma once

#include "emulator/machine/wave.hpp"

namespace kstudy::emulator {

void allocate(Wave& wave, const Instruction& instruction);
void release(Wave& wave, const Instruction& instruction);
void print(Wave& wave, const Instruction& instruction);
[[noreturn]] void trap(Wave& wave, const Instruction& instruction);

}  // namespace kstudy::emulator
