#include "emulator/machine/sampling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>
#include <span>

namespace kstudy::emulator {
namespace {

constexpr std::uint64_t fewest_turns_to_skip = 32;
constexpr std::uint64_t weighted_turns = 8;  // that stand for the skipped ones
constexpr std::uint64_t last_turns =
    8;  // that stand for themselves, as they may find the cache warm

std::int64_t widened(std::uint64_t value, unsigned bits, bool is_signed) {
  const auto top = static_cast<std::int64_t>(value << (64 - bits));
  return is_signed ? top >> (64 - bits) : static_cast<std::int64_t>(value);
}

// The fewest turns that any active lane has left, by how the two sides of the comparison close in.
std::uint64_t turns_left(Wave& wave, const Instruction& repeat, LoopSkip& skip) {
  const bool knows_last_turn = skip.lanes == wave.active;
  skip.lanes = wave.active;
  std::uint64_t fewest = UINT64_MAX;
  for (const unsigned lane : EachLane(wave.active)) {
    const auto side = [&](Operand operand) {
      return static_cast<std::uint64_t>(
          widened(wave.values(operand)[lane], repeat.bits, repeat.detail != 0));
    };
    const auto signed_gap = static_cast<std::int64_t>(side(repeat.a) - side(repeat.b));
    const std::uint64_t gap =
        signed_gap < 0 ? 0 - static_cast<std::uint64_t>(signed_gap) : signed_gap;
    const std::uint64_t step = skip.gaps[lane] - gap;
    // A new run of the loop shows as a step unlike the last.
    const bool steady = knows_last_turn && gap < skip.gaps[lane] && step == skip.steps[lane];
    fewest = std::min(fewest, steady ? gap / step : 0);
    skip.gaps[lane] = gap;
    skip.steps[lane] = step;
  }
  return fewest;
}

void advance(Wave& wave, const Counter& counter, std::uint64_t turns) {
  const Kernel& kernel = wave.grid->kernel;
  const Move& move = kernel.moves[counter.move];
  for (const unsigned lane : EachLane(wave.active)) {
    std::uint64_t& next = wave.values(move.from)[lane];
    const std::int64_t step = widened(next - wave.values(move.to)[lane], move.bits, true);
    const std::uint64_t reached = next + step * turns;
    if (counter.wraps_at != 0 && step > 0 && next >> counter.wraps_at == 0 &&
        reached >> counter.wraps_at != 0) {
      wave.abandon(FindingKind::index_overflow, {.place = counter.place}, lane,
                   fmt::format("counts an index up to {} in 32 bits, where it wraps at 2^{}",
                               reached, counter.wraps_at));
    }
    next = reached & low_bits(move.bits);
  }
}

}  // namespace

std::vector<SampledBlock> sample_blocks(const Grid& grid, std::uint64_t first) {
  const std::uint64_t pairs = grid.sampling->is_far_over_budget() ? 1 : 8;
  const std::uint64_t rest = grid.blocks - first;
  std::map<std::uint64_t, double> weights;
  if (rest <= 2 * pairs + 4) {
    for (std::uint64_t block = first; block < grid.blocks; ++block) weights[block] = 1;
  } else {
    const auto [x, y, z] = grid.launch.grid;
    const std::uint64_t plane = std::uint64_t{x} * y;
    for (const std::uint64_t corner : {std::uint64_t{0}, std::uint64_t{x} - 1, plane - x,
                                       grid.blocks - plane, grid.blocks - 1}) {
      if (corner >= first) weights[corner] = 1;
    }
    // One from each stretch, at no fixed stride, which might keep to one column of the grid.
    const double share =
        static_cast<double>(rest - weights.size()) / static_cast<double>(2 * pairs);
    const std::uint64_t stretch = rest / pairs;
    std::minstd_rand random(grid.blocks);
    for (std::uint64_t i = 0; i < pairs; ++i) {
      const std::uint64_t block = first + i * stretch + random() % (stretch - 1);
      weights[block] += share;
      weights[block + 1] += share;
    }
  }
  std::vector<SampledBlock> blocks;
  blocks.reserve(weights.size());
  for (const auto& [number, weight] : weights) blocks.push_back({number, weight});
  return blocks;
}

void skip_turns(Wave& wave, const Instruction& repeat) {
  const Kernel& kernel = wave.grid->kernel;
  const Loop& loop = kernel.loops[repeat.extra];
  Sampling& sampling = *wave.grid->sampling;
  // All waves must skip a barrier's turns alike, so those change over at a barrier.
  if (loop.counters.empty() ||
      !(loop.has_barrier ? wave.block->over_budget : sampling.is_over_budget()))
    return;

  LoopSkip& skip = wave.loop_skips[repeat.extra];
  if (skip.weighted_turns != 0) {
    // The first turn after a skip finds the cache cold, so it stands only for itself.
    double& weight = wave.tally().timeline.loop_weight;
    if (--skip.weighted_turns == weighted_turns) weight *= skip.factor;
    if (skip.weighted_turns == 0) weight /= skip.factor;
    return;
  }
  const std::uint64_t left = turns_left(wave, repeat, skip);
  if (left < fewest_turns_to_skip + weighted_turns + last_turns) return;
  // An even number, for the sake of double buffers.
  const std::uint64_t turns = (left - 1 - weighted_turns - last_turns) / 2 * 2;
  for (const Counter& counter : loop.counters) advance(wave, counter, turns);
  skip = {.weighted_turns = weighted_turns + 1,
          .factor = static_cast<double>(turns + weighted_turns) / weighted_turns};
  sampling.has_gaps = wave.block->skipped_turns = true;
}

}  // namespace kstudy::emulator
