// What must happen to local variables before and after LLVM promotes them to registers.
#pragma once

#include <llvm/IR/Function.h>

namespace kstudy::emulator {

// A struct passed by value gets its copy, as a local variable.
void copy_struct_arguments(llvm::Function& function);
// A kernel's copy that nothing changes is dropped again, since every thread would make it.
void read_parameters_in_place(llvm::Function& kernel);

// Promotion deletes a constant overrun of a local, and a load whose value is not needed. Markers
// keep both until drop_keep_markers.
void keep_faulty_accesses(llvm::Function& function);
void drop_keep_markers(llvm::Function& function);

// For a function that may be running twice in one thread.
void move_locals_to_heap(llvm::Function& function);

}  // namespace kstudy::emulator
