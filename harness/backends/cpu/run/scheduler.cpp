#include "harness/backends/cpu/run/scheduler.hpp"

#include <span>

#include "harness/backends/cpu/count/counters.hpp"
#include "harness/backends/cpu/run/collectives.hpp"
#include "harness/backends/cpu/run/fibers.hpp"
#include "harness/backends/cpu/run/replay.hpp"

namespace kstudy::emulator {
namespace {

enum class Stop { barrier_or_exit, turn_over, abandoned };

// A wave that resumes its lanes this often may be spinning on another wave, and gives way.
constexpr unsigned rounds_per_turn = 256;
// A full trail stands for many rounds.
constexpr unsigned rounds_per_trail = 64;
// After this many turns of a block, lanes that wait only for the replay run too, in case the lanes
// ahead of them spin on something that they have yet to write.
constexpr unsigned turns_per_release = 64;

Lanes all_lanes(const Wave& wave) { return ~Lanes{0} >> (64 - wave.lane_count); }

Lanes waiting_for(const Wave& wave, Lanes lanes, Wait wait) {
  Lanes found = 0;
  for (; lanes != 0; lanes &= lanes - 1) {
    if (wave.lanes[std::countr_zero(lanes)].wait == wait) found |= lanes & -lanes;
  }
  return found;
}

void forget_trails(Wave& wave, Lanes lanes) {
  for_each_lane(wave, lanes, [](GpuThread& thread) { thread.trail.clear(); });
  wave.unreplayed &= ~lanes;
}

void resume(Wave& wave, Lanes lanes) {
  wave.waiting &= ~lanes;
  wave.runnable |= lanes;
}

Stop run_wave(Wave& wave) {
  if ((wave.runnable | wave.unreplayed) == 0) return Stop::barrier_or_exit;
  borrow_trails(wave);
  for (unsigned rounds = 0; rounds < rounds_per_turn;) {
    if (wave.runnable != 0 && !run_lanes(wave)) return Stop::abandoned;
    if ((counting ? wave.unreplayed : wave.waiting) == 0) {
      return_trails(wave);
      return Stop::barrier_or_exit;
    }

    const Lanes together = replay(wave);
    const Wait wait = wave.lanes[std::countr_zero(together)].wait;
    if (counting) count_call(wave, together, wait);
    if (wait == Wait::shuffle || wait == Wait::vote || wait == Wait::sync_wave) {
      complete_wave_call(wave, together, wait);
      ++rounds;
    } else if ((together & wave.waiting) != 0) {
      rounds += rounds_per_trail;
    }
    resume(wave, together & wave.waiting);
  }
  return Stop::turn_over;
}

}  // namespace

void prepare_block(dim3 sides, void (*body)(void*), void* closure, bool reversed) {
  block_sides = sides;
  block.thread_count = sides.x * sides.y * sides.z;
  block.wave_count = wave_of(block.thread_count - 1) + 1;
  block.body = body;
  block.closure = closure;
  block.reversed = reversed;
  prepare_fibers();
  begin_barriers();
  GpuThread* thread = block.threads.data();
  for (unsigned z = 0; z < sides.z; ++z) {
    for (unsigned y = 0; y < sides.y; ++y) {
      for (unsigned x = 0; x < sides.x; ++x, ++thread) {
        thread->index = {x, y, z};
      }
    }
  }
  for (unsigned number = 0; number < block.wave_count; ++number) {
    const unsigned first = number * wave_size;
    return_trails(block.waves[number]);  // of an abandoned launch
    block.waves[number] = {.lanes = &block.threads[first],
                           .number = number,
                           .lane_count = std::min<unsigned>(wave_size, block.thread_count - first)};
  }
}

bool run_block() {
  const std::span waves(block.waves.data(), block.wave_count);
  for (Wave& wave : waves) {
    wave.runnable = all_lanes(wave);
    wave.exited = 0;
  }
  for (unsigned turns = 0;;) {
    bool unfinished = false;
    unsigned exited = 0;
    for (std::size_t i = 0; i < waves.size(); ++i) {
      Wave& wave = waves[block.reversed ? waves.size() - 1 - i : i];
      const Stop stop = run_wave(wave);
      if (stop == Stop::abandoned) return false;
      unfinished = unfinished || stop == Stop::turn_over;
      exited += std::popcount(wave.exited);
    }
    if (unfinished) {
      if (++turns % turns_per_release != 0) continue;
      for (Wave& wave : waves) {
        const Lanes starved = waiting_for(wave, wave.waiting, Wait::turn);
        forget_trails(wave, starved);
        resume(wave, starved);
      }
      continue;
    }
    if (exited == block.thread_count) return true;
    complete_barrier();
    for (Wave& wave : waves) wave.runnable = all_lanes(wave) & ~wave.exited;
  }
}

}  // namespace kstudy::emulator
