// Turns `a || b` and `a && b` into one condition, where b only computes. The machine can then see
// that the result does not depend on an undefined a, as in `next != key || lane == last`.
#pragma once

#include <llvm/IR/Function.h>

namespace kstudy::emulator {

void join_short_circuits(llvm::Function& function);

}  // namespace kstudy::emulator
