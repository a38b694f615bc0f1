#include "emulator/machine/block_sample.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

namespace kstudy::emulator {
namespace {

// Where faults gather. A loop whose step is a multiple of one of the grid's sides is taken to
// stride along that side, so it ends in the block that holds the rest of its way.
std::vector<std::uint64_t> edge_blocks(const Grid& grid) {
  const std::uint64_t x = grid.launch.grid[0], y = grid.launch.grid[1], last = grid.blocks - 1;
  std::vector<std::uint64_t> blocks{0, x - 1, x * y - x, grid.blocks - x * y, last};
  using Side = std::pair<std::uint64_t, std::uint64_t>;  // its blocks, and their distance
  for (const auto& [loop, span] : grid.loop_spans) {
    for (const auto& [length, pitch] : {Side{grid.blocks, 1}, Side{x, 1}, Side{y, x}}) {
      if (span.step == 0 || span.step % length != 0) continue;
      // The last index inside the loop, and the first one past it.
      for (const std::uint64_t way : {span.gap - 1, span.gap})
        blocks.push_back(last - (length - 1 - way % span.step / (span.step / length)) * pitch);
    }
  }
  return blocks;
}

class BlockSample {
 public:
  explicit BlockSample(const Grid& grid)
      : grid_(grid), pairs_(grid.sampling->is_far_over_budget() ? 1 : 8) {}

  bool is_too_many(std::uint64_t blocks) const { return blocks > 2 * pairs_ + 4; }

  // The first of the blocks at the grid's end that do less than `first`, by bisection.
  std::uint64_t find_idle(std::uint64_t first, const std::function<Activity(std::uint64_t)>& run) {
    const auto activity_of = [&](std::uint64_t block) { return run(*done_.insert(block).first); };
    const Activity usual = activity_of(first);
    std::uint64_t busy = first;
    std::uint64_t idle = grid_.blocks - 1;
    if (activity_of(idle) >= usual) return grid_.blocks;
    while (idle - busy > 1) {
      const std::uint64_t middle = busy + (idle - busy) / 2;
      (activity_of(middle) < usual ? idle : busy) = middle;
    }
    return idle;
  }

  void add_range(std::uint64_t first, std::uint64_t end) {
    std::uint64_t rest =
        end - first - std::distance(done_.lower_bound(first), done_.lower_bound(end));
    const auto add_itself = [&](std::uint64_t block) {
      if (block >= first && block < end && !done_.contains(block) &&
          weights_.emplace(block, 1).second)
        --rest;
    };
    if (!is_too_many(rest)) {
      for (std::uint64_t block = first; block < end; ++block) add_itself(block);
      return;
    }
    std::ranges::for_each(edge_blocks(grid_), add_itself);
    // One pair from each stretch, at no fixed stride, which might keep to one column of the grid.
    // All grids are sampled at the same fractions, so a kernel finds the indices that the last has
    // left.
    for (std::uint64_t i = 0; i < pairs_; ++i) {
      const double fraction = (i + std::fmod((i + 1) * (i + 1) * std::numbers::phi, 1)) / pairs_;
      auto left = static_cast<std::uint64_t>(fraction * (end - 1));
      if (left < first) left = first + left % (end - first - 1);
      for (std::uint64_t block : {left, left + 1}) {
        while (done_.contains(block)) block = block + 1 < end ? block + 1 : first;
        weights_[block] += static_cast<double>(rest) / static_cast<double>(2 * pairs_);
      }
    }
  }

  std::vector<SampledBlock> blocks() const {
    std::vector<SampledBlock> blocks;
    blocks.reserve(weights_.size());
    for (const auto& [number, weight] : weights_) blocks.push_back({number, weight});
    return blocks;
  }

 private:
  const Grid& grid_;
  std::uint64_t pairs_;
  std::set<std::uint64_t> done_;
  std::map<std::uint64_t, double> weights_;
};

}  // namespace

std::vector<SampledBlock> sample_blocks(const Grid& grid, std::uint64_t first,
                                        const std::function<Activity(std::uint64_t)>& run) {
  BlockSample sample(grid);
  std::uint64_t idle = grid.blocks;
  if (sample.is_too_many(grid.blocks - first)) {
    grid.sampling->has_gaps = true;
    // Blocks that wait for each other must start in order.
    if (!grid.polls) idle = sample.find_idle(first, run);
  }
  sample.add_range(first, idle);
  sample.add_range(idle, grid.blocks);
  return sample.blocks();
}

}  // namespace kstudy::emulator
