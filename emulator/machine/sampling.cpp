#include "emulator/machine/sampling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace kstudy::emulator {
namespace {

constexpr std::uint64_t fewest_turns_to_skip = 32;
constexpr std::uint64_t last_turns = 4;  // that always run

std::int64_t widened(std::uint64_t value, unsigned bits, bool is_signed) {
  const auto top = static_cast<std::int64_t>(value << (64 - bits));
  return is_signed ? top >> (64 - bits) : static_cast<std::int64_t>(value);
}

// Between the two sides of the comparison that ends the loop.
std::uint64_t gap_of(Wave& wave, const Instruction& repeat, unsigned lane) {
  const auto side = [&](Operand operand) {
    return static_cast<std::uint64_t>(
        widened(wave.values(operand)[lane], repeat.bits, repeat.detail != 0));
  };
  const std::uint64_t gap = side(repeat.a) - side(repeat.b);
  return static_cast<std::int64_t>(gap) < 0 ? 0 - gap : gap;
}

void note_span(Wave& wave, const Instruction& repeat) {
  LoopSpan& span = wave.grid->loop_spans[repeat.extra];
  if (span.step != 0) return;
  const std::uint64_t gap = gap_of(wave, repeat, first_lane(wave.active));
  span = span.gap > gap ? LoopSpan{span.gap, span.gap - gap} : LoopSpan{gap};
}

// The fewest turns that any active lane has left, by how the two sides of the comparison close in.
std::uint64_t turns_left(Wave& wave, const Instruction& repeat, LoopSkip& skip) {
  const bool knows_last_turn = skip.lanes == wave.active;
  skip.lanes = wave.active;
  std::uint64_t fewest = UINT64_MAX;
  for (const unsigned lane : EachLane(wave.active)) {
    const std::uint64_t gap = gap_of(wave, repeat, lane);
    const std::uint64_t step = skip.gaps[lane] - gap;
    const bool steady = knows_last_turn && gap < skip.gaps[lane] && step == skip.steps[lane];
    fewest = std::min(fewest, steady ? gap / step : 0);
    skip.gaps[lane] = gap;
    skip.steps[lane] = knows_last_turn ? step : 0;
  }
  return fewest;
}

// How many turns stand for the skipped ones. An innermost loop may need 32 to get through a sector.
std::uint64_t turns_to_weigh(const Kernel& kernel, const Instruction& repeat) {
  const auto is_inside = [&](const Loop& other) {
    const std::uint32_t start = kernel.start_of(other);
    return start > kernel.start_of(kernel.loops[repeat.extra]) && &kernel.code[start] < &repeat;
  };
  return std::ranges::any_of(kernel.loops, is_inside) ? 8 : 32;
}

std::int64_t step_of(Wave& wave, const Move& move, unsigned lane) {
  return widened(wave.values(move.from)[lane] - wave.values(move.to)[lane], move.bits, true);
}

// An index that wraps may end the loop early instead of making a bad address, so it is followed to
// each lane's last turn.
void check_last_index(Wave& wave, const Counter& counter, const LoopSkip& skip) {
  if (counter.wraps_at == 0 || !wave.grid->has_huge_buffer) return;
  const Move& move = wave.grid->kernel.moves[counter.move];
  for (const unsigned lane : EachLane(wave.active)) {
    const std::uint64_t now = wave.values(move.to)[lane];
    const std::int64_t step = step_of(wave, move, lane);
    const std::uint64_t last = now + step * ((skip.gaps[lane] - 1) / skip.steps[lane]);
    if (step <= 0 || now >> counter.wraps_at != 0 || last >> counter.wraps_at == 0) continue;
    wave.abandon(FindingKind::index_overflow, {.place = counter.place}, lane,
                 fmt::format("counts an index up to {} in 32 bits, where it wraps at 2^{}", last,
                             counter.wraps_at));
  }
}

void advance(Wave& wave, const Counter& counter, std::uint64_t turns) {
  const Move& move = wave.grid->kernel.moves[counter.move];
  for (const unsigned lane : EachLane(wave.active)) {
    std::uint64_t& next = wave.values(move.from)[lane];
    next = (next + step_of(wave, move, lane) * turns) & low_bits(move.bits);
  }
}

}  // namespace

void skip_turns(Wave& wave, const Instruction& repeat) {
  const Kernel& kernel = wave.grid->kernel;
  const Loop& loop = kernel.loops[repeat.extra];
  Sampling& sampling = *wave.grid->sampling;
  if (loop.counters.empty()) return;
  if (wave.block->order.number == 0 && wave.number == 0) note_span(wave, repeat);
  // All waves must skip a barrier's turns alike, so those change over at a barrier.
  if (!(loop.has_barrier ? wave.block->over_budget : sampling.is_over_budget())) return;

  LoopSkip& skip = wave.loop_skips[repeat.extra];
  if (skip.weighted_turns != 0) {
    // The first turn after a skip finds the cache cold, so it stands only for itself.
    double& weight = wave.tally().timeline.loop_weight;
    if (!std::exchange(skip.is_warm, true)) weight *= skip.factor;
    if (--skip.weighted_turns != 0) return;
    weight /= skip.factor;
    for (const Counter& counter : loop.counters) advance(wave, counter, skip.later_turns);
    return;
  }
  const std::uint64_t left = turns_left(wave, repeat, skip);
  if (left == 0) return;
  for (const Counter& counter : loop.counters) check_last_index(wave, counter, skip);
  if (left < fewest_turns_to_skip) return;
  const std::uint64_t weighted = turns_to_weigh(kernel, repeat);
  if (left < fewest_turns_to_skip + weighted + last_turns) return;
  // Even numbers, for the sake of double buffers. The weighted turns lie near the middle, and
  // mostly at the same place in waves that have come unequally far.
  const std::uint64_t turns = (left - 1 - weighted - last_turns) / 2 * 2;
  const std::uint64_t later_turns = std::bit_floor(turns / 3 * 2);
  for (const Counter& counter : loop.counters) advance(wave, counter, turns - later_turns);
  skip = {.weighted_turns = weighted + 1,
          .later_turns = later_turns,
          .factor = static_cast<double>(turns + weighted) / static_cast<double>(weighted)};
  sampling.has_gaps = wave.block->skipped_turns = true;
}

}  // namespace kstudy::emulator
