// Where the headers lie that are not the user's.
#pragma once

#include <filesystem>

#include "emulator/compile/lower.hpp"

namespace kstudy::emulator {

// `headers` holds kstudy/.
SourceFolders source_folders(const std::filesystem::path& headers);

// Returns a folder of links to the installed CUB, Thrust and rocPRIM, without the runtime headers
// that lie beside them, and adds them to `folders`. Those in /usr/include need no link.
std::filesystem::path link_libraries(const std::filesystem::path& cache, SourceFolders& folders);

}  // namespace kstudy::emulator
