// Lowers the instructions that only compute a value.
#pragma once

#include "emulator/compile/values.hpp"

namespace kstudy::emulator {

Operands lower_arithmetic(Values& values, llvm::Instruction& instruction);

// The machine computes in 32 and 64 bits, so the 16-bit floats go through double, which is exact.
Operand resize_float(Builder& code, Operand value, llvm::Type* from, llvm::Type* to);
Operand compute_float(Builder& code, Opcode opcode, llvm::Type* type, Operands operands);
Operand float_to_integer(Builder& code, Operand value, llvm::Type* from, unsigned bits,
                         bool is_signed);
// Null if there is no such function.
std::optional<Operand> call_math(Builder& code, llvm::StringRef name, llvm::Type* type,
                                 Operands operands);

// Calls `lower` with one element of each of the values at a time.
Operands for_each_element(Values& values, llvm::ArrayRef<llvm::Value*> arguments,
                          llvm::function_ref<Operand(const Operands&)> lower);

}  // namespace kstudy::emulator
