// Calls of functions that could not be inlined. The active lanes become groups.
#pragma once

#include "emulator/machine/wave.hpp"

namespace kstudy::emulator {

void call(Wave& wave, const Instruction& instruction, std::uint32_t return_to);
void return_from(Wave& wave, const Function& function);

}  // namespace kstudy::emulator
