// What programs get away with under nvcc or hipcc, and clang refuses unless it is helped.
#pragma once

#include <filesystem>

#include "emulator/driver/options.hpp"

namespace kstudy::emulator {

// The flags with which to try again after these errors, if any. They may name a file in `work`.
Words leniency_for(const std::string& messages, const std::filesystem::path& work);

}  // namespace kstudy::emulator
