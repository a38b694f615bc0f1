// Integers of more than 64 bits: __int128, and what promotion makes of a copied struct.
#pragma once

#include "emulator/compile/values.hpp"

namespace kstudy::emulator {

Operands lower_wide_integers(Values& values, llvm::Instruction& instruction);

}  // namespace kstudy::emulator
