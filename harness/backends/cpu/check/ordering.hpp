// Whether one access of a kernel happens before another. Only one thread runs at a time, so one
// counter, the epoch, dates everything; it advances wherever something becomes ordered.
#pragma once

#include <cstdint>

#include "harness/backends/cpu/run/block.hpp"

namespace kstudy::emulator {

using Epoch = std::uint64_t;

inline constinit Epoch epoch = 0;
inline constinit Epoch block_start = 0;
inline constinit Epoch last_barrier = 0;  // or the block's start

// An earlier access by a thread of the running kernel.
struct PastAccess {
  Epoch epoch;
  unsigned thread;
  bool wrote;
};

void begin_kernel_ordering();
Epoch begin_block();
void order_block();
// __syncwarp orders reads and writes. A shuffle or a vote orders only reads: they have returned
// their values by then, but a write may still be on its way.
void order_wave(unsigned wave, Lanes lanes, bool orders_writes);

// Data passes between threads by a fence and then an atomic write, which publishes, to a location
// that the other thread later reads atomically, which acquires.
void order_fence(unsigned thread, bool device_wide);
void publish(unsigned thread, std::uintptr_t location);
void acquire(unsigned thread, std::uintptr_t location);
// True once for each fence: the volatile store that comes next is a flag, not data.
bool take_fresh_fence(unsigned thread);

// Each of the above is remembered, so a block that spins on them must be stopped.
bool block_signals_endlessly();

// By program order, barriers and wave calls. The access must be of the running block.
bool is_ordered_in_block(PastAccess access, unsigned thread);
bool is_ordered_by_fence(PastAccess access, unsigned thread);

}  // namespace kstudy::emulator
