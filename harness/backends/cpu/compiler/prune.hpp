// Drops the calls to hooks that could tell the emulator nothing. They are most of them.
#pragma once

#include <string>
#include <string_view>

namespace kstudy::emulator {

std::string prune_hooks(std::string_view assembly);

}  // namespace kstudy::emulator
