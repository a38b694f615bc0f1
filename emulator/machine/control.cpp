#include "emulator/machine/control.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "emulator/machine/access.hpp"
#include "emulator/machine/arithmetic.hpp"
#include "emulator/machine/calls.hpp"
#include "emulator/machine/collectives.hpp"
#include "emulator/machine/hangs.hpp"
#include "emulator/machine/library.hpp"
#include "emulator/machine/overflow.hpp"
#include "emulator/machine/sampling.hpp"
#include "emulator/machine/survey.hpp"

namespace kstudy::emulator {
namespace {

using State = Group::State;

// A wait that no rule recognises must not starve the waves that could end it.
constexpr unsigned loop_passes_in_a_turn = 1U << 14;

void read_special(Wave& wave, const Instruction& instruction) {
  const auto which = Special(instruction.extra);
  const auto assign = [&](auto value) { wave.assign(instruction.result, wave.active, value); };
  if (which <= Special::thread_z) {
    const auto& index = wave.thread_index[instruction.extra];
    return assign([&](unsigned lane) { return index[lane]; });
  }
  if (which == Special::lane) return assign([](unsigned lane) { return lane; });
  if (which == Special::local_window) {
    return assign(
        [first = wave.locals_address(0)](std::uint64_t lane) { return first + (lane << 32); });
  }
  std::uint64_t value = wave.active;
  if (which <= Special::block_z) {
    value = wave.block->index[instruction.extra - static_cast<int>(Special::block_x)];
  } else if (which == Special::clock) {
    value = wave.grid->device.clock += 1000;
    ++wave.grid->changes;
  }
  assign([&](unsigned) { return value; });
}

void make_unset(const Wave& wave, const Instruction& instruction) {
  const OriginId origin = wave.grid->device.origins.make(
      FindingKind::uninitialized_read, wave.actor(instruction, first_lane(wave.active)), 0, [&] {
        return fmt::format("declares {} and gives it no value",
                           wave.grid->kernel.texts[instruction.extra]);
      });
  for (const unsigned lane : EachLane(wave.active)) {
    wave.values(instruction.result)[lane] = 0;
    wave.set_undefined(instruction.result, lane, low_bits(instruction.bits), origin);
  }
}

std::span<const Move> moves_of(const Kernel& kernel, const Edge& edge) {
  return {kernel.moves.data() + edge.first_move, edge.move_count};
}

bool make_moves(Wave& wave, const Edge& edge) {
  Lanes joining = 0;
  for (const unsigned lane : EachLane(wave.guessing & wave.active)) {
    if (wave.lane_states[lane].guess.join == edge.target) joining |= lane_bit(lane);
  }
  wave.guessing &= ~joining;

  bool changed = false;
  for (const Move& move : moves_of(wave.grid->kernel, edge)) {
    Lanes guessed = joining;
    for (const unsigned lane : EachLane(joining & ~wave.undefined(move.to))) {
      if (wave.lane_states[lane].guess.has_other_values &&
          wave.values(move.to)[lane] == wave.values(move.from)[lane]) {
        guessed &= ~lane_bit(lane);
      }
    }
    changed |= move_values(wave, wave.values(move.to), wave.values(move.from));
    if (wave.grid->tally != nullptr) wave.tally().timeline.move(move);
    const Lanes undefined = wave.undefined(move.from) & wave.active;
    wave.undefined(move.to) &= ~wave.active;
    for (const unsigned lane : EachLane(undefined)) {
      wave.set_undefined(move.to, lane, wave.undefined_in(move.from, lane),
                         wave.origin(move.from, lane));
    }
    for (const unsigned lane : EachLane(guessed)) {
      wave.set_undefined(move.to, lane, low_bits(move.bits), wave.lane_states[lane].guess.origin);
    }
  }
  return changed;
}

// Makes the edge's assignments for the active lanes. Returns whether they changed anything.
bool cross(Wave& wave, const Edge& edge) {
  if (edge.enters_loop != nowhere) {
    wave.cycles[edge.enters_loop] = {};
    // The last run of a loop says nothing of this one's length.
    const auto skip = wave.loop_skips.find(edge.enters_loop);
    if (skip != wave.loop_skips.end()) skip->second.lanes = 0;
  }
  return (edge.move_count != 0 || wave.guessing != 0) && make_moves(wave, edge);
}

// Returns the active lanes for which the condition holds.
Lanes decide(Wave& wave, const Instruction& instruction, const Branch& branch) {
  const Lanes holds = nonzero_lanes(wave.values(instruction.a), wave.size) & wave.active;
  const Lanes undefined = wave.undefined(instruction.a) & wave.active;
  if (undefined == 0) [[likely]]
    return holds;

  if (branch.decides_a_loop_of_stores) {
    wave.report_use(instruction, instruction.a, first_lane(undefined),
                    "uses it to decide how often a loop with stores, barriers or a wait runs");
  }
  const bool is_true =
      branch.undefined_is_true != (branch.ways_show_alike && wave.grid->device.reversed);
  const Edge& other_way = wave.grid->kernel.edges[branch.edges + (is_true ? 1 : 0)];
  const bool is_direct = other_way.target == branch.join;
  const Lanes newcomers = undefined & ~wave.guessing;
  for (const unsigned lane : EachLane(newcomers)) {
    wave.state_of(lane).guess = {branch.join, wave.origin(instruction.a, lane), is_direct};
  }
  if (is_direct && newcomers != 0) {
    const Lanes active = wave.active;
    wave.activate(newcomers);
    cross(wave, other_way);
    wave.activate(active);
  }
  wave.guessing |= undefined;
  return is_true ? holds | undefined : holds & ~undefined;
}

void reach_barrier(Wave& wave, const Instruction& instruction, std::uint32_t at) {
  if (const Lanes guessing = wave.guessing & wave.active) {
    const unsigned lane = first_lane(guessing);
    wave.report_use(instruction, wave.lane_states[lane].guess.origin, lane,
                    "reaches a barrier by a branch on it");
  }
  wave.groups.push_back({at, wave.active, State::at_barrier});
}

void end_lanes(Wave& wave) {
  wave.live &= ~wave.active;
  wave.guessing &= ~wave.active;
  ++wave.grid->changes;
  for (const unsigned lane : EachLane(wave.lane_states.empty() ? 0 : wave.active)) {
    land_copies(wave, lane, std::nullopt);
  }
}

// True at every second attempt, so that lanes which have paused go on.
bool pauses_before(const Wave& wave, const Instruction& instruction) {
  constexpr unsigned most_pauses = 8;
  const bool may_set_a_flag =
      (instruction.opcode == Opcode::store || instruction.opcode == Opcode::atomic) &&
      Manner(instruction.detail) != Manner::plain &&
      window_of(wave.values(instruction.a)[first_lane(wave.active)]) == 0;
  if (!may_set_a_flag || wave.block->flag_attempts == 2 * most_pauses) return false;
  // The first two go straight through, so that later ones also meet finished blocks.
  const std::uint64_t number = wave.block->order.number;
  if (number < 2 && number + 2 < wave.grid->blocks) return false;
  return ++wave.block->flag_attempts % 2 == 1;
}

// Runs the active lanes until they end or become groups.
void run_lanes(Wave& wave, std::uint32_t start, unsigned& passes) {
  Grid& grid = *wave.grid;
  const Kernel& kernel = grid.kernel;
  const Instruction* code = kernel.code.data();
  Sampling* sampling = grid.sampling;
  for (const Instruction* next = code + start;;) {
    const Instruction* first = next;
    if (next->opcode <= Opcode::last_arithmetic) next = run_arithmetic(wave, next);
    const Instruction& instruction = *next++;
    if (grid.tally != nullptr) grid.tally->count_instructions(wave.tally(), first, next);
    if (sampling != nullptr) ++sampling->work;
    if (grid.interleaves && pauses_before(wave, instruction)) {
      passes = loop_passes_in_a_turn;
      return wave.groups.push_back({static_cast<std::uint32_t>(&instruction - code), wave.active});
    }
    const Edge* edge = nullptr;
    // clang-format off
    switch (instruction.opcode) {
      case Opcode::special: read_special(wave, instruction); continue;
      case Opcode::unset: make_unset(wave, instruction); continue;
      case Opcode::note_wrap: if (grid.has_huge_buffer) note_wrap(wave, instruction); continue;
      case Opcode::check_wraps: if (grid.has_huge_buffer) check_wraps(wave, instruction); continue;
      case Opcode::check_index: check_index(wave, instruction); continue;
      case Opcode::load: load(wave, instruction); continue;
      case Opcode::store: store(wave, instruction); continue;
      case Opcode::atomic: atomic(wave, instruction); continue;
      case Opcode::pad: pad(wave, instruction); continue;
      case Opcode::copy_async: copy_async(wave, instruction); continue;
      case Opcode::fence: fence(wave, instruction); continue;
      case Opcode::allocate: allocate(wave, instruction); continue;
      case Opcode::release: release(wave, instruction); continue;
      case Opcode::print: print(wave, instruction); continue;
      case Opcode::trap: trap(wave, instruction);
      case Opcode::barrier: return reach_barrier(wave, instruction, &instruction - code);
      case Opcode::call: return call(wave, instruction, next - code);
      case Opcode::return_: return return_from(wave, kernel.functions[instruction.extra]);
      case Opcode::exit: return end_lanes(wave);
      // clang-format on
      case Opcode::commit_copies:
        for (const unsigned lane : EachLane(wave.active)) ++wave.state_of(lane).committed_groups;
        continue;
      case Opcode::wait_copies:
        for (const unsigned lane : EachLane(wave.active)) {
          land_copies(wave, lane, wave.values(instruction.a)[lane]);
        }
        continue;
      case Opcode::jump:
        edge = &kernel.edges[instruction.extra];
        cross(wave, *edge);
        break;
      case Opcode::branch: {
        const Branch& branch = kernel.branches[instruction.extra];
        const Lanes taken = decide(wave, instruction, branch);
        edge = &kernel.edges[branch.edges + (taken == 0 ? 1 : 0)];
        if (const Lanes others = wave.active & ~taken; taken != 0 && others != 0) {
          wave.activate(others);
          cross(wave, edge[1]);
          wave.groups.push_back({edge[1].target, others});
          wave.activate(taken);
        }
        cross(wave, *edge);
        break;
      }
      case Opcode::repeat: {
        const Loop& loop = kernel.loops[instruction.extra];
        edge = &kernel.edges[loop.edge];
        if (grid.survey.visits != nullptr) {
          if (has_surveyed_enough(wave, instruction)) return end_lanes(wave);
        } else if (sampling != nullptr) {
          skip_turns(wave, instruction);
        }
        if (wave.paired.lanes != 0 && wave.paired.later_call < &instruction)
          wave.paired.lanes &= ~wave.active;
        const bool spins = is_spinning(wave, instruction, cross(wave, *edge));
        if (spins && grid.tally != nullptr) wave.tally().timeline.spin(instruction);
        if (!spins && ++passes < loop_passes_in_a_turn) break;
        wave.last_loop = &instruction;
        wave.groups.push_back(
            {edge->target, wave.active, spins || loop.polls ? State::spinning : State::ready});
        return;
      }
      default:
        if (reach_wave_call(wave, instruction)) continue;
        return;
    }
    const auto goes_first = [&](const Group& group) {
      return group.state == State::ready && group.at <= edge->target;
    };
    if (std::ranges::any_of(wave.groups, goes_first)) {
      return wave.groups.push_back({edge->target, wave.active});
    }
    next = code + edge->target;
  }
}

// Activates the ready lanes that are furthest back, and returns where they stand.
std::uint32_t take_next_group(Wave& wave) {
  std::uint32_t at = nowhere;
  for (const Group& group : wave.groups) {
    if (group.state == State::ready) at = std::min(at, group.at);
  }
  Lanes lanes = 0;
  std::erase_if(wave.groups, [&](const Group& group) {
    const bool joins = group.state == State::ready && group.at == at;
    lanes |= joins ? group.lanes : 0;
    return joins;
  });
  if (lanes != 0) wave.activate(lanes);
  return at;
}

}  // namespace

Pause run_wave(Wave& wave) {
  const auto any_spin = [&] {
    return std::ranges::find(wave.groups, State::spinning, &Group::state) != wave.groups.end();
  };
  for (Group& group : wave.groups) {
    if (group.state == State::spinning) group.state = State::ready;
  }
  // At 64 lanes a wave is in lockstep, so lanes that spin hold up all the others.
  const bool in_lockstep = wave.size == 64;
  for (unsigned passes = 0;;) {
    const std::uint32_t at = take_next_group(wave);
    if (at == nowhere) {
      if (release_wave_calls(wave, !any_spin())) continue;
      return any_spin() ? Pause::spinning : Pause::at_barrier;
    }
    run_lanes(wave, at, passes);
    if (passes >= loop_passes_in_a_turn) {
      if (in_lockstep || !any_spin()) return Pause::out_of_time;
      passes = 0;
      ++wave.grid->changes;  // these lanes are not known to be stuck
    }
    if (in_lockstep && any_spin()) return Pause::spinning;
  }
}

}  // namespace kstudy::emulator
