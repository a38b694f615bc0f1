#pragma once

#include <string>

#include "harness/cli/installation.hpp"

namespace kstudy {

// `auto` is the first GPU back end that finds a device, or else the emulator. Throws UserError.
Backend choose_backend(const std::string& name);

}  // namespace kstudy
