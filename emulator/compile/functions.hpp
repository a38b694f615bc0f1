// Lowers a prepared function, block by block.
#pragma once

#include "emulator/compile/values.hpp"

namespace kstudy::emulator {

// `function_number` is its place in Kernel::functions, and none for the kernel itself. Arguments
// and results pass through `argument_registers`, which grows as needed.
void lower_function(Values& values, llvm::Function& function,
                    std::optional<std::uint32_t> function_number, Operands& argument_registers);

}  // namespace kstudy::emulator
