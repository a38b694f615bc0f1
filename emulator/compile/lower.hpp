// From clang's IR for the device to wave code.
#pragma once

#include <string>
#include <vector>

#include "emulator/code/module.hpp"

namespace llvm {
class Module;
}

namespace kstudy::emulator {

// What clang's device pass must be given, after its target's flags, for lower() to see the program
// as it was written.
std::vector<std::string> device_pass_flags();

// Findings name the user's lines: those outside `library_folders`, which are absolute and normal.
// Where a kernel has none, they name lines outside `own_folders`. Uses up `device`.
struct SourceFolders {
  std::vector<std::string> own_folders;      // the emulator's headers
  std::vector<std::string> library_folders;  // kstudy's others but ops/, the system's, CUB's
};

Module lower(llvm::Module& device, const SourceFolders& folders);

}  // namespace kstudy::emulator
