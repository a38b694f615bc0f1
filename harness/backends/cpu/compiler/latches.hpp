// The replay brings lanes together at a loop's highest address. A loop such as `for (;;)` has no
// hook there, and lanes that `continue` would run a turn ahead. So all of its jumps back go through
// one latch, with a hook, after the last of them.
#pragma once

#include <string>
#include <string_view>

namespace kstudy::emulator {

// Takes and returns x86-64 assembly, with all of its hooks.
std::string add_latches(std::string_view assembly);

}  // namespace kstudy::emulator
