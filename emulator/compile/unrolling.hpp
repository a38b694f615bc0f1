// The emulator runs loops as they are written. The model must know what nvcc would make of them.
#pragma once

#include "emulator/code/module.hpp"
#include "emulator/compile/flow.hpp"

namespace kstudy::emulator {

Unrolling unrolling_of(const llvm::Loop& loop, const Flow& flow);

}  // namespace kstudy::emulator
