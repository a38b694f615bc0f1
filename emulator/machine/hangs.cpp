#include "emulator/machine/hangs.hpp"

#include <utility>

namespace kstudy::emulator {
namespace {

// The turns since the loop was last in this state, or 0.
std::uint64_t length_of_cycle(Wave& wave, std::uint32_t number) {
  constexpr std::uint64_t first_watched_turn = 256;
  const Loop& loop = wave.grid->kernel.loops[number];
  LoopCycle& cycle = wave.cycles[number];
  if (++cycle.turns < first_watched_turn || loop.deciders.empty()) return 0;
  // One lane that cannot leave holds up its block, unless another can free it through memory.
  const Lanes lanes = loop.memory_decides_too ? wave.active : lane_bit(first_lane(wave.active));
  std::uint64_t state = lanes;
  const auto mix = [&](std::uint64_t word) {
    state = std::rotl(state * 0x9e3779b97f4a7c15, 31) + word;
  };
  mix(loop.memory_decides_too ? wave.grid->changes + wave.own_changes : 0);
  for (const Operand decider : loop.deciders) {
    for (const unsigned lane : EachLane(lanes)) mix(wave.values(decider)[lane]);
  }
  if (state == cycle.state) return cycle.turns - std::exchange(cycle.seen_at, cycle.turns);
  if (std::has_single_bit(cycle.turns)) cycle = {cycle.turns, state, cycle.turns};
  return 0;
}

}  // namespace

bool is_spinning(Wave& wave, const Instruction& repeat, bool registers_changed) {
  Grid& grid = *wave.grid;
  const std::uint32_t number = repeat.extra;
  const LoopPass last = wave.loops[number];
  const std::uint64_t polled = wave.polled - last.polled;
  wave.loops[number] = {wave.active, grid.changes, wave.own_changes, wave.polled, polled};
  const bool undisturbed = last.lanes == wave.active && last.changes == grid.changes;
  if (undisturbed && !registers_changed && last.own_changes == wave.own_changes) return true;
  ++grid.moving_passes;
  if (const std::uint64_t turns = length_of_cycle(wave, number)) {
    if (!grid.kernel.loops[number].memory_decides_too) {
      wave.abandon(FindingKind::timeout, repeat, first_lane(wave.active),
                   "is in a loop that cannot end: the variables that decide its end have values "
                   "that they had before");
    }
    grid.stalled_passes += turns;
    return true;
  }
  // A wait may count its turns, or back off.
  const bool stalled =
      undisturbed && grid.kernel.loops[number].polls && polled == last.polled_in_pass;
  grid.stalled_passes += stalled ? 1 : 0;
  return stalled;
}

}  // namespace kstudy::emulator
