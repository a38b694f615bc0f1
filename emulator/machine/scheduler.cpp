#include "emulator/machine/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "emulator/machine/block_sample.hpp"
#include "emulator/machine/collectives.hpp"
#include "emulator/machine/control.hpp"

namespace kstudy::emulator {
namespace {

// A wait that counts its turns may give up at last, but not after this many.
constexpr std::uint64_t most_stalled_passes = std::uint64_t{1} << 20;

void count_phase(Block& block) {
  if (block.grid->tally != nullptr) block.grid->tally->end_phase(block.tally);
}

class Scheduler {
 public:
  explicit Scheduler(Grid& grid)
      : grid_(grid),
        room_(grid.device.limits.units_for_resident_blocks() *
              std::max(grid.device.limits.blocks_that_fit(grid.block_threads, grid.shared_bytes),
                       1U)),
        end_(grid.blocks),
        backwards_(grid.device.reversed && !grid.polls) {}

  void run() {
    while (next_ < end_ || !resident_.empty()) {
      if (next_ < end_ && resident_.size() < room_) {
        const bool is_over_budget = grid_.sampling != nullptr && grid_.sampling->is_over_budget();
        if (is_over_budget && sample_.empty()) choose_sample();
        if (next_ < end_) start(next_block());
        if (grid_.interleaves && next_ % 4 == 0 && !resident_.empty()) resume_blocks();
      } else {
        resume_blocks();
      }
    }
  }

 private:
  // Returns whether the block has ended.
  bool run_block(Block& block) {
    const std::optional<Sampling>& sampling = grid_.device.sampling;
    try {
      // A sampled block that cannot skip through its loops is cut short.
      if (run_rounds(block)) return true;
      if (!sampling || !out_of_time_ || !sampling->is_far_over_budget()) return false;
      if (grid_.tally != nullptr) grid_.tally->cut_short();
    } catch (const BlockDropped&) {  // NOLINT(bugprone-empty-catch): it ends the same way
    }
    grid_.device.sampling->has_gaps = true;
    count_phase(block);
    return true;
  }

  // The first block of a sample would draw all the work from a queue, and touch all its memory.
  unsigned most_rounds() const {
    const bool draws_too_much = grid_.sampling != nullptr && grid_.sampling->is_far_over_budget() &&
                                grid_.tally->has_work_queue();
    return draws_too_much ? 64 : 1U << 16;
  }

  bool run_rounds(Block& block) {
    Device& device = grid_.device;
    block.order.slice = ++device.streams.now;
    grid_.operation.slices.push_back({block.order.slice, block.order.number});
    for (unsigned rounds = 1;; ++rounds) {
      if ((++all_rounds_ % 64 == 0 || out_of_time_) && device.progress &&
          !device.progress(finished_, grid_.blocks)) {
        throw Abandoned{};
      }
      const std::uint64_t changes = grid_.changes;
      Pause pause = Pause::at_barrier;
      for (std::size_t i = 0; i < block.waves.size(); ++i) {
        Wave& wave = block.waves[device.reversed ? block.waves.size() - 1 - i : i];
        if (wave.live != 0) pause = std::max(pause, run_wave(wave));
      }
      if (pause == Pause::at_barrier) {
        count_phase(block);
        if (std::ranges::none_of(block.waves, &Wave::live)) return true;
        release_barrier(block);
      }
      if (pause == Pause::spinning && changes == grid_.changes) return false;
      if (pause == Pause::out_of_time || rounds >= most_rounds()) {
        out_of_time_ = true;
        return false;
      }
    }
  }

  SampledBlock next_block() {
    if (backwards_) return {--end_, 1};
    return sample_.empty() ? SampledBlock{next_++, 1} : sample_[sample_.size() - (end_ - next_++)];
  }

  void choose_sample() {
    sample_ = sample_blocks(grid_, next_, [&](std::uint64_t number) { return start({number, 1}); });
    next_ = end_ - sample_.size();
  }

  Activity start(const SampledBlock& chosen) {
    std::unique_ptr<Block> block = spare_ ? std::move(spare_) : std::make_unique<Block>(grid_);
    block->begin(chosen.number, chosen.weight);
    const bool has_ended = run_block(*block);
    const Activity activity = block->tally.activity;
    if (has_ended) {
      retire(block);
    } else {
      resident_.push_back(std::move(block));
      // GPUs start blocks in order, and scans rely on it. One that started early takes no room.
      if (std::exchange(backwards_, false)) ++room_;
    }
    return activity;
  }

  void resume_blocks() {
    const std::uint64_t changes = grid_.changes;
    const std::uint64_t moving_passes = grid_.moving_passes;
    out_of_time_ = false;
    for (std::size_t i = 0; i < resident_.size(); ++i) {
      std::unique_ptr<Block>& block = resident_[grid_.interleaves ? resident_.size() - 1 - i : i];
      if (run_block(*block)) retire(block);
    }
    std::erase(resident_, nullptr);
    if (changes != grid_.changes || out_of_time_ || resident_.empty()) {
      grid_.stalled_passes = still_rounds_ = 0;
      return;
    }
    // Twice, since waves that meet at a barrier take turns.
    still_rounds_ = moving_passes == grid_.moving_passes ? still_rounds_ + 1 : 0;
    if (still_rounds_ > 2 || grid_.stalled_passes > most_stalled_passes) {
      if (!grid_.device.has_gaps()) report_hang();
      // What they wait for may have been skipped.
      for (const std::unique_ptr<Block>& block : resident_) count_phase(*block);
      resident_.clear();
    }
  }

  void retire(std::unique_ptr<Block>& block) {
    ++finished_;
    spare_ = std::move(block);
  }

  [[noreturn]] void report_hang() const {
    for (const Wave& wave : resident_.front()->waves) {
      const auto spinning = std::ranges::find(wave.groups, Group::State::spinning, &Group::state);
      if (spinning == wave.groups.end()) continue;
      std::string cause = "no running thread changes what it waits for";
      if (std::ranges::count(wave.groups, Group::State::ready, &Group::state) != 0) {
        cause = "64 lanes run in lockstep, so the other lanes of its wave cannot go on before it";
      } else if (next_ < end_) {
        cause += fmt::format(", and {} blocks cannot start, as only {} fit the device at once",
                             end_ - next_, room_);
      }
      if (grid_.launch.cooperative && finished_ != 0) {
        cause += fmt::format("; a grid's barrier needs all blocks, and {} of {} have returned",
                             finished_, grid_.blocks);
      }
      wave.abandon(FindingKind::timeout, *wave.last_loop, first_lane(spinning->lanes),
                   "is in a loop that cannot end: " + cause);
    }
    throw Abandoned{};
  }

  Grid& grid_;
  std::size_t room_;
  std::uint64_t next_ = 0;  // the blocks from here to `end_` have not started
  std::uint64_t end_;
  bool backwards_;
  std::vector<std::unique_ptr<Block>> resident_;
  std::unique_ptr<Block> spare_;
  std::vector<SampledBlock> sample_;
  std::uint64_t finished_ = 0;
  std::uint64_t all_rounds_ = 0;
  unsigned still_rounds_ = 0;
  bool out_of_time_ = false;
};

}  // namespace

void run_grid(Grid& grid) { Scheduler(grid).run(); }

}  // namespace kstudy::emulator
