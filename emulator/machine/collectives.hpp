// Shuffles, votes and barriers: the instructions at which lanes wait for each other.
#pragma once

#include "emulator/machine/wave.hpp"

namespace kstudy::emulator {

// The active lanes have reached a call across the wave. Returns true if they have made it and can
// go on; otherwise they have become groups.
bool reach_wave_call(Wave& wave, const Instruction& instruction);
// Makes the calls whose lanes have all arrived or ended. If there are none and `or_give_up`, makes
// one without the lanes that will never come. Returns whether any lanes became ready.
bool release_wave_calls(Wave& wave, bool or_give_up);

// All the block's threads are at a barrier or have ended.
void release_barrier(Block& block);

}  // namespace kstudy::emulator
