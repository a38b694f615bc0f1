#include "emulator/machine/collectives.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "emulator/machine/arithmetic.hpp"
#include "emulator/machine/atomic_values.hpp"

namespace kstudy::emulator {
namespace {

using Word = std::uint64_t;
using State = Group::State;

// At 32 lanes a call with a mask joins lanes in different branches, so it can have several parties.
struct Party {
  const Instruction* instruction;
  Lanes lanes;
};

// The lanes that make one call together.
struct Meeting {
  std::span<const Party> parties;
  Lanes lanes;
  Lanes mask;

  Lanes present() const { return lanes & mask; }
  Operand source_of(unsigned lane) const {
    for (const Party& party : parties) {
      if (has_lane(party.lanes, lane)) return party.instruction->a;
    }
    return Operand::none;
  }
};

Lanes mask_of(const Wave& wave, const Instruction& instruction, unsigned lane) {
  const Lanes mask = wave.values(instruction.c)[lane];
  return instruction.detail == 0 || mask == 0xffffffff ? low_bits(wave.size)
                                                       : mask & low_bits(wave.size);
}

Lanes lanes_with_mask(const Wave& wave, const Party& party, Lanes mask) {
  if (is_constant(party.instruction->c)) {
    return mask_of(wave, *party.instruction, 0) == mask ? party.lanes : 0;
  }
  Lanes lanes = 0;
  for (const unsigned lane : EachLane(party.lanes)) {
    lanes |= Lanes{mask_of(wave, *party.instruction, lane) == mask} << lane;
  }
  return lanes;
}

OriginId absent_value(const Wave& wave, const Instruction& instruction, const Meeting& meeting,
                      unsigned lane, unsigned source) {
  const bool exists = wave.number * wave.size + source < wave.grid->block_threads;
  const int cause = !has_lane(meeting.mask, lane)     ? 1
                    : !exists                         ? 2
                    : !has_lane(meeting.mask, source) ? 3
                    : !has_lane(wave.live, source)    ? 4
                                                      : 5;
  return wave.grid->device.origins.make(
      FindingKind::inactive_lane, wave.actor(instruction, lane), cause, [&] {
        const std::string left_out = fmt::format("the mask {:#010x} leaves out", meeting.mask);
        if (cause == 1) return fmt::format("makes a call in which {} its own lane", left_out);
        return fmt::format(
            "shuffles from lane {}, which {}", source,
            cause == 2   ? fmt::format("a block of {} threads lacks", wave.grid->block_threads)
            : cause == 3 ? left_out
            : cause == 4 ? "has returned or gone past it"
                         : "is in another branch");
      });
}

void shuffle(Wave& wave, const Party& party, const Meeting& meeting) {
  const Instruction& instruction = *party.instruction;
  const Word* controls = wave.values(instruction.b);
  Word* results = wave.values(instruction.result);
  const Lanes present = meeting.present();
  const Lanes plain_sources = party.lanes & present & ~wave.undefined(instruction.a);
  const Lanes odd_readers = party.lanes & (~present | wave.undefined(instruction.b));
  const Lanes odd = odd_readers | shuffle_values(wave, instruction, party.lanes, plain_sources);
  const unsigned size = wave.size;
  wave.undefined(instruction.result) &= ~party.lanes;
  for (const unsigned lane : EachLane(odd)) {
    const unsigned width = controls[lane] >> 32;
    if ((width & (width - 1)) != 0 || width - 1 >= size) [[unlikely]] {
      wave.abandon(FindingKind::inactive_lane, instruction, lane,
                   fmt::format("shuffles with width {}, which is not a power of two up to {}",
                               static_cast<int>(width), size));
    }
    const unsigned source =
        source_lane(ShuffleMode(instruction.extra), lane, controls[lane], width);
    const Word all = low_bits(8 * instruction.bits);
    if (has_lane(wave.undefined(instruction.b), lane)) {
      wave.set_undefined(instruction.result, lane, all, wave.origin(instruction.b, lane));
    } else if (has_lane(present, source) && has_lane(present, lane)) {
      const Operand from = meeting.source_of(source);
      const Word bits = wave.undefined_in(from, source);
      results[lane] = wave.values(from)[source];
      if (bits != 0) wave.set_undefined(instruction.result, lane, bits, wave.origin(from, source));
    } else {
      results[lane] = 0;
      wave.set_undefined(instruction.result, lane, all,
                         absent_value(wave, instruction, meeting, lane, source));
    }
  }
  if (KernelTally* tally = wave.grid->tally) {
    tally->count_shuffle(wave.tally(), instruction.place, party.lanes, instruction.bits);
  }
}

// A ballot, a match or a reduction.
void combine(const Wave& wave, const Party& party, const Meeting& meeting) {
  const Instruction& instruction = *party.instruction;
  ByLane<Word> values{};
  Lanes undefined = 0;
  OriginId origin = never_written;
  for (const unsigned lane : EachLane(meeting.present())) {
    const Operand source = meeting.source_of(lane);
    values[lane] = wave.values(source)[lane];
    if (!has_lane(wave.undefined(source), lane)) continue;
    undefined |= lane_bit(lane);
    origin = wave.origin(source, lane);
  }

  Word shared = nonzero_lanes(values.data(), wave.size);
  if (instruction.opcode == Opcode::reduce && meeting.present() != 0) {
    const Lanes present = meeting.present();
    shared = values[first_lane(present)];
    for (const unsigned lane : EachLane(present & (present - 1))) {
      shared = atomic_result(Atomic(instruction.extra), 4, shared, values[lane]);
    }
    if (undefined != 0) undefined = low_bits(32);
  }
  wave.assign(instruction.result, party.lanes, [&](unsigned lane) {
    if (instruction.opcode != Opcode::match) return shared;
    Lanes equal = 0;
    for (const unsigned other : EachLane(meeting.present())) {
      equal |= Lanes{values[other] == values[lane]} << other;
    }
    return equal;
  });
  for (const unsigned lane : EachLane(undefined != 0 ? party.lanes : 0)) {
    const bool own_is_undefined = instruction.opcode == Opcode::match && has_lane(undefined, lane);
    wave.set_undefined(instruction.result, lane, own_is_undefined ? meeting.present() : undefined,
                       origin);
  }
  for (const unsigned lane : EachLane(party.lanes & ~meeting.mask)) {
    wave.set_undefined(instruction.result, lane, low_bits(wave.size),
                       absent_value(wave, instruction, meeting, lane, lane));
  }
}

void meet(Wave& wave, const Meeting& meeting) {
  const Instruction& first = *meeting.parties.front().instruction;
  for (const Party& party : meeting.parties) {
    if (first.opcode == Opcode::shuffle) {
      shuffle(wave, party, meeting);
    } else if (first.opcode != Opcode::sync_wave) {
      combine(wave, party, meeting);
    }
  }
  wave.block->order.add_call(wave.number,
                             {++wave.grid->device.streams.now, meeting.lanes, meeting.mask,
                              first.opcode == Opcode::sync_wave, first.place, wave.fenced});
}

void report_missing_lanes(const Wave& wave, const Party& party, Lanes mask, Lanes missing) {
  if (wave.block->skipped_turns || wave.is_excused(*party.instruction)) return;
  const Actor caller = wave.actor(*party.instruction, first_lane(party.lanes));
  wave.grid->device.findings.report(FindingKind::inactive_lane, {caller}, [&] {
    return fmt::format(
        "{} waits for the lanes of the mask {:#010x}, but lane {} never makes that "
        "call with that mask; an NVIDIA GPU may hang",
        name_of(caller), mask, first_lane(missing));
  });
}

// Makes the call that the lane waits at, if its lanes are all there or `regardless`.
bool try_call(Wave& wave, const Instruction& instruction, unsigned lane, bool regardless) {
  const Instruction* code = wave.grid->kernel.code.data();
  const Lanes mask = mask_of(wave, instruction, lane);
  std::vector<Party> parties;
  Lanes lanes = 0;
  for (const Group& group : wave.groups) {
    const Instruction& other = code[group.at];
    if (group.state != State::at_wave_call || other.opcode != instruction.opcode ||
        other.extra != instruction.extra) {
      continue;
    }
    if (const Lanes same = lanes_with_mask(wave, {&other, group.lanes}, mask)) {
      parties.push_back({&other, same});
      lanes |= same;
    }
  }
  if (const Lanes missing = mask & wave.live & ~lanes) {
    if (!regardless) return false;
    report_missing_lanes(wave, parties.front(), mask, missing);
  }
  const auto [first, last] = std::ranges::minmax(parties, {}, &Party::instruction);
  if (first.instruction != last.instruction && instruction.opcode != Opcode::sync_wave)
    wave.paired = {first.lanes, last.lanes, first.instruction, last.instruction};
  meet(wave, {parties, lanes, mask});
  for (Group& group : wave.groups) group.lanes &= ~lanes;
  std::erase_if(wave.groups, [](const Group& group) { return group.lanes == 0; });
  for (const Party& party : parties) {
    wave.groups.push_back({static_cast<std::uint32_t>(party.instruction - code + 1), party.lanes});
  }
  return true;
}

void report_divergent_barrier(const Block& block, const Wave& wave, const Group& group) {
  Grid& grid = *block.grid;
  const Actor waiter = wave.actor(grid.kernel.code[group.at], first_lane(group.lanes));
  unsigned returned = grid.block_threads;
  for (const Wave& other : block.waves) {
    returned -= std::popcount(other.live);
    for (const Group& apart : other.groups) {
      if (apart.at == group.at) continue;
      const Actor stray = other.actor(grid.kernel.code[apart.at], first_lane(apart.lanes));
      return grid.device.findings.report(FindingKind::divergent_barrier, {waiter, stray}, [&] {
        return fmt::format("{} waits at one barrier and {} at another", name_of(waiter),
                           name_of(stray));
      });
    }
  }
  grid.device.findings.report(FindingKind::divergent_barrier, {waiter}, [&] {
    return fmt::format("{} waits at a barrier, but {} of the block's {} threads have returned",
                       name_of(waiter), returned, grid.block_threads);
  });
}

}  // namespace

bool reach_wave_call(Wave& wave, const Instruction& instruction) {
  const auto at = static_cast<std::uint32_t>(&instruction - wave.grid->kernel.code.data());
  const bool waits = instruction.detail != 0 && wave.size == 32;
  if (const Lanes twice = wave.paired.lanes & wave.active;
      twice != 0 && wave.paired.later_call == &instruction) {
    report_missing_lanes(wave, {wave.paired.call, twice},
                         mask_of(wave, instruction, first_lane(twice)), wave.paired.others);
  }
  Lanes named = 0;
  if (waits && !wave.groups.empty()) {
    for (const unsigned lane : EachLane(wave.active)) named |= mask_of(wave, instruction, lane);
  }
  if ((named & wave.live & ~wave.active) != 0) {
    wave.groups.push_back({at, wave.active, State::at_wave_call});
    release_wave_calls(wave, false);
    return false;
  }

  if (instruction.detail == 0) {
    // Lanes that only spin on the way here would have come together with these.
    std::erase_if(wave.groups, [&](const Group& group) {
      if (group.at == at) wave.activate(wave.active | group.lanes);
      return group.at == at;
    });
    if (std::ranges::any_of(wave.groups, [&](const Group& group) {
          return group.state == State::spinning && group.at < at;
        })) {
      wave.groups.push_back({at, wave.active, State::spinning});
      return false;
    }
  }
  for (Lanes rest = wave.active; rest != 0;) {
    const Lanes mask = mask_of(wave, instruction, first_lane(rest));
    const Party party{&instruction, lanes_with_mask(wave, {&instruction, rest}, mask)};
    meet(wave, {{&party, 1}, party.lanes, mask});
    rest &= ~party.lanes;
  }
  return true;
}

bool release_wave_calls(Wave& wave, bool or_give_up) {
  bool released = false;
  const auto release_one = [&](bool regardless) {
    for (const Group group : wave.groups) {
      if (group.state != State::at_wave_call) continue;
      const Instruction& instruction = wave.grid->kernel.code[group.at];
      for (Lanes rest = group.lanes; rest != 0;) {
        const unsigned lane = first_lane(rest);
        if (try_call(wave, instruction, lane, regardless)) return true;
        rest &= ~lanes_with_mask(wave, {&instruction, rest}, mask_of(wave, instruction, lane));
      }
    }
    return false;
  };
  while (release_one(false)) released = true;
  return released || (or_give_up && release_one(true));
}

void release_barrier(Block& block) {
  Grid& grid = *block.grid;
  const Wave& first = *std::ranges::find_if(block.waves, &Wave::live);
  const Group leader = first.groups.front();
  unsigned arrived = 0;
  unsigned count = 0;
  OriginId undefined = never_written;
  for (const Wave& wave : block.waves) {
    for (const Group& group : wave.groups) {
      const Instruction& barrier = grid.kernel.code[group.at];
      if (group.at == leader.at) arrived += std::popcount(group.lanes);
      if (barrier.result == Operand::none) continue;
      count += std::popcount(nonzero_lanes(wave.values(barrier.a), wave.size) & group.lanes);
      if (const Lanes lanes = wave.undefined(barrier.a) & group.lanes) {
        undefined = wave.origin(barrier.a, first_lane(lanes));
      }
    }
  }
  const bool excused = block.skipped_turns || first.is_excused(grid.kernel.code[leader.at]);
  if (arrived != grid.block_threads && !excused) report_divergent_barrier(block, first, leader);
  block.over_budget = grid.device.sampling && grid.device.sampling->is_over_budget();

  for (Wave& wave : block.waves) {
    if (grid.tally != nullptr && wave.live != 0) {
      grid.tally->count_barrier(wave.tally(), grid.kernel.code[wave.groups.front().at].place);
    }
    for (Group& group : wave.groups) {
      const Operand result = grid.kernel.code[group.at++].result;
      group.state = State::ready;
      if (result == Operand::none) continue;
      wave.assign(result, group.lanes, [&](unsigned) { return count; });
      for (const unsigned lane : EachLane(undefined != never_written ? group.lanes : 0)) {
        wave.set_undefined(result, lane, low_bits(32), undefined);
      }
    }
  }
  block.order.pass_barrier(++grid.device.streams.now);
}

}  // namespace kstudy::emulator
