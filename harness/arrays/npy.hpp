// Arrays to and from .npy files.
#pragma once

#include <filesystem>
#include <istream>

#include "harness/arrays/npy_header.hpp"

namespace kstudy {

// Reads what follows the header, into row-major order and this machine's byte order.
Array read_npy_data(std::istream& file, const NpyHeader& header, const std::string& name);

void write_npy(const std::filesystem::path& path, const Array& array);

}  // namespace kstudy
