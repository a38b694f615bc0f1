// memcpy, memmove and memset become the loads and stores that a GPU would make: the widest, up to
// 16 bytes, that their size and known alignment allow.
#pragma once

#include <llvm/IR/Function.h>

namespace kstudy::emulator {

// Those with a side that is not known to be a local variable, so that promoting locals cannot split
// a vector access.
void expand_memory_copies(llvm::Function& function);
void expand_all_copies(llvm::Function& function);

}  // namespace kstudy::emulator
