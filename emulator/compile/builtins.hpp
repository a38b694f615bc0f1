// Lowers LLVM's own intrinsics, and the calls of the C math library that clang's built-ins become.
#pragma once

#include "emulator/compile/values.hpp"

namespace kstudy::emulator {

Operands lower_builtin(Values& values, llvm::CallInst& call);

}  // namespace kstudy::emulator
