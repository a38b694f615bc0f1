// Turns preprocessed HIP into C++ that calls the emulator, keeping every line where it was.
#pragma once

#include <string>
#include <string_view>

#include "harness/backends/cpu/compiler/tokens.hpp"

namespace kstudy::emulator {

// Throws TranslationError.
std::string translate(std::string_view preprocessed);

}  // namespace kstudy::emulator
