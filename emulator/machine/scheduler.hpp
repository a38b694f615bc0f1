// Runs a grid's blocks. Each runs to its end before the next starts, unless blocks may wait for
// each other: then they take turns, and as many are resident together as fit the device.
#pragma once

#include "emulator/machine/wave.hpp"

namespace kstudy::emulator {

// Throws Abandoned.
void run_grid(Grid& grid);

}  // namespace kstudy::emulator
