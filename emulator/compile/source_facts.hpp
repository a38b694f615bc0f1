// Keeps what only clang's fresh IR shows, and the checks need: which variables have no value, how
// long each array is, where structs have padding, and how wide an access is meant to be.
#pragma once

#include <llvm/IR/Function.h>

namespace kstudy::emulator {

// Before anything is inlined.
void note_source_facts(llvm::Function& function);
// After it. An index is checked where memory is accessed through it, so `&a[n]` raises nothing.
void add_index_checks(llvm::Function& function);

}  // namespace kstudy::emulator
