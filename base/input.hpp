// Opening a file that the user named.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace kstudy {

// Both throw UserError unless `path` is a regular file that can be read.
std::ifstream open_input(const std::filesystem::path& path);
std::string read_text(const std::filesystem::path& path);

}  // namespace kstudy
