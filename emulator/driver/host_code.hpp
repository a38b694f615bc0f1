// Turns clang's IR for the host into an object that runs on the emulator's runtime.
#pragma once

#include <string>

#include "emulator/compile/lower.hpp"

namespace kstudy::emulator {

// Puts the wave code in place of the fat binary, and redirects the calls that register and launch.
void embed(llvm::Module& host, const Module& device);

// Lets the runtime know the line of each call, and see each access that may be to its memory.
void instrument(llvm::Module& host, const SourceFolders& folders, bool per_thread_stream);

// The bytes of a position-independent object file.
std::string emit_object(llvm::Module& host);

}  // namespace kstudy::emulator
