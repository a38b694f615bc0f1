// The block that is running. Blocks run one after another, and one thread of a block at a time.
#pragma once

#include <hip/detail/entry_points.h>

#include <array>
#include <bit>
#include <cstdint>

#include "harness/backends/cpu/check/sites.hpp"
#include "harness/backends/cpu/limits.hpp"

namespace kstudy::emulator {

using Lanes = std::uint64_t;  // a bit a lane

enum class Wait : std::uint8_t { barrier, shuffle, vote, sync_wave, turn, exit };

// What a thread passed to the barrier, shuffle or vote at which it waits.
struct Call {
  CodeSite* site;
  Lanes mask;
  const void* value;
  void* result;
  std::uint32_t bytes;
  unsigned source_lane;
  bool predicate;
  std::uint64_t answer;
};

// A value that came from an absent lane, and may since have passed through others.
struct AbsentValue {
  const CodeSite* site = nullptr;
  std::uint16_t reader = 0;
  std::uint16_t source_lane = 0;
};

// The places that a thread has passed since its wave last looked. replay.hpp reads them.
struct Trail {
  std::uint64_t* write;
  std::uint64_t* limit;
  std::uint64_t* read;
  std::uint64_t* begin;

  void clear() { read = write = begin; }
};

struct GpuThread {
  Trail trail;
  void* fiber;
  std::uintptr_t stack_top;
  unsigned number;  // in the block, x first
  uint3 index;
  Wait wait;
  AbsentValue absent_value;
  Call call;
};

struct Wave {
  GpuThread* lanes;
  unsigned number;
  unsigned lane_count;
  Lanes runnable;
  Lanes unreplayed;  // have stopped, but the replay has not caught up with them
  Lanes waiting;     // for the wave, as opposed to the block or nothing
  Lanes exited;
  std::uint64_t* trails;  // borrowed while it runs
};

struct Block {
  std::array<GpuThread, max_block_threads> threads;
  std::array<Wave, max_block_threads / 32> waves;
  unsigned thread_count;
  unsigned wave_count;
  bool reversed;
  void (*body)(void*);
  void* closure;
};

extern Block block;

// Null but in kernel code. The hooks also run in host code, on any thread.
[[gnu::tls_model("local-exec")]] inline constinit thread_local GpuThread* current_thread = nullptr;

// HIP's built-in variables, which kernels see as constants.
extern uint3 thread_index asm("threadIdx");
extern uint3 block_index asm("blockIdx");
extern dim3 block_sides asm("blockDim");
extern dim3 grid_sides asm("gridDim");

inline unsigned wave_of(unsigned thread) { return thread >> (wave_size == 32 ? 5 : 6); }
inline unsigned lane_of(unsigned thread) { return thread & (wave_size - 1); }
inline Lanes lane_bit(unsigned lane) { return Lanes{1} << lane; }

template <class Visit>
void for_each_lane(const Wave& wave, Lanes lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(wave.lanes[std::countr_zero(lanes)]);
}

inline uint3 index_of(std::uint64_t number, dim3 sides) {
  return {static_cast<unsigned>(number % sides.x),
          static_cast<unsigned>(number / sides.x % sides.y),
          static_cast<unsigned>(number / sides.x / sides.y)};
}

}  // namespace kstudy::emulator
