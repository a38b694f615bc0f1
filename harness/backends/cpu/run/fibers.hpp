// A fiber and a stack for each thread of a block, kept from one block and launch to the next.
#pragma once

#include <cstdint>

#include "harness/backends/cpu/run/block.hpp"

namespace kstudy::emulator {

// An odd number of pages, or all stacks would compete for the same few TLB entries.
inline constexpr std::size_t stack_bytes = std::size_t{260} * 1024;
inline constinit std::uintptr_t stacks_begin = 0;

inline bool is_thread_local_memory(std::uintptr_t address) {
  return address - stacks_begin < stack_bytes * max_block_threads;
}

// Gives the block's threads a fiber where they have none.
void prepare_fibers();

// Runs each runnable lane until it stops. Returns false if one abandoned the launch.
bool run_lanes(Wave& wave);

// The thread whose fiber is running, even before it has entered the kernel. Null on the host.
GpuThread* running_thread();

// These are called on a thread's fiber.
void suspend(GpuThread& thread, Wait wait);
[[noreturn]] void abandon_launch();

// Adds a place to the thread's trail. A full trail ends the thread's turn, so a spin cannot starve
// the thread that it waits for.
inline void pass(GpuThread& thread, std::uint64_t place) {
  *thread.trail.write++ = place;
  if (thread.trail.write >= thread.trail.limit) [[unlikely]] {
    suspend(thread, Wait::turn);
  }
}

}  // namespace kstudy::emulator
