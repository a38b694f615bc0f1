// Lowers loads, stores, atomics and fences.
#pragma once

#include "emulator/compile/flags.hpp"
#include "emulator/compile/values.hpp"

namespace kstudy::emulator {

struct AtomicCall {
  Atomic operation;
  Operand address;
  unsigned bytes;
  Operand value;
  Operand expected;
  Scope scope;
  MemoryOrder order;
};

// Returns the old value, unless `source` has no uses.
Operand lower_atomic(Builder& code, const Flags& flags, const llvm::Instruction& source,
                     const AtomicCall& call);
void lower_fence(Builder& code, Scope scope, MemoryOrder order);

// Null if the instruction is none of these.
std::optional<Operands> lower_access(Values& values, const Flags& flags,
                                     llvm::Instruction& instruction);

}  // namespace kstudy::emulator
