// Runs a block: each wave as far as it can go, then the barrier, and again.
#pragma once

#include "harness/backends/cpu/run/block.hpp"

namespace kstudy::emulator {

void prepare_block(dim3 sides, void (*body)(void*), void* closure, bool reversed);

// Returns false if the launch was abandoned.
bool run_block();

}  // namespace kstudy::emulator
