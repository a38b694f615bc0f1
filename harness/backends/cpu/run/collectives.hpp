// Barriers, shuffles and votes: the calls that complete once several threads have reached them.
#pragma once

#include "harness/backends/cpu/run/block.hpp"

namespace kstudy::emulator {

// `together` are the lanes that run this call in lockstep.
void complete_wave_call(const Wave& wave, Lanes together, Wait wait);

// Forgets the threads that an abandoned launch left at a barrier.
void begin_barriers();
// Every thread of the block waits at a barrier or has exited.
void complete_barrier();

// The thread is about to use what it may have computed from an absent lane's value.
void report_absent_value(GpuThread& thread);

}  // namespace kstudy::emulator
