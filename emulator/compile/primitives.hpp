// Lowers the calls of <emulator/primitives.h>, and of the markers.
#pragma once

#include "emulator/compile/flags.hpp"
#include "emulator/compile/values.hpp"

namespace kstudy::emulator {

Operands lower_primitive(Values& values, const Flags& flags, llvm::CallInst& call);

}  // namespace kstudy::emulator
