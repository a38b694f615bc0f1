// The files that --input, --expected and --output name.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/arrays/named_array.hpp"

namespace kstudy {

// The file in a flag's value, which is FILE or NAME=FILE.
std::string file_in(const std::string& value);

// The arrays of all the files, in order. An .npy file's array is named NAME, or else by the file's
// stem. Throws UserError, also for a name that is there twice.
std::vector<StoredArray> list_arrays(const std::vector<std::string>& values);

// As an archive if `file` ends in .npz; else the one array, as .npy.
void write_arrays(const std::string& file, std::span<const NamedArray> arrays);

}  // namespace kstudy
