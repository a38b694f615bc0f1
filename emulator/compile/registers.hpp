// Lets values that are never live together share a register, so that a block's waves fit the host's
// cache. Lanes write only their own part of a register, so it is enough to think of one thread.
#pragma once

#include <span>

#include "emulator/code/module.hpp"

namespace kstudy::emulator {

// Each function gets registers of its own. Those that carry arguments between them are in none.
void reuse_registers(Kernel& kernel, std::span<const Operand> argument_registers);

}  // namespace kstudy::emulator
