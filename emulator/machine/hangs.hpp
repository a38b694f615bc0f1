// Tells a loop that waits, or can never end, from one that is only long.
#pragma once

#include "emulator/machine/wave.hpp"

namespace kstudy::emulator {

// Whether the active lanes, which have just gone round, can only go on in the same way until
// another thread stores. If not even that would help, it ends the launch.
bool is_spinning(Wave& wave, const Instruction& repeat, bool registers_changed);

}  // namespace kstudy::emulator
