// Which accesses go on to the L2 cache, and which from there to memory. A sample sees only a few
// blocks, so the L1 cache is followed within a block, and the L2 cache by whole buffers.
#pragma once

#include <array>
#include <string>

#include "emulator/counters/cost_model.hpp"
#include "emulator/counters/sweeps.hpp"

namespace kstudy::emulator {

class L1Cache {
 public:
  struct Asker {
    std::uint64_t block;  // differs for every block of every launch; blocks share nothing
    unsigned wave;
    // The lines that a compute unit's waves have asked for, at the pace of this one.
    double progress;
  };
  // A line that may have been evicted counts by the chance of that.
  struct Misses {
    double lines = 0;
    double sectors = 0;
    unsigned new_lines = 0;  // those that lack a sector which the block has never read
    unsigned new_sectors = 0;
    bool may_reach_memory = false;  // which fetches sectors in pairs
  };
  Misses read(std::span<const LaneAddress> lanes, const Asker& asker);
  // For stores and uncached loads, whose lines only count towards the block's.
  void bypass(const SortedAddresses& addresses, const Asker& asker);
  // The most distinct lines that a block has accessed.
  double lines_a_block() const { return most_lines_; }

 private:
  static constexpr unsigned index_bits = 14;  // more than a GPU's, since waves run in turn here
  struct Line {
    Asker last{};
    std::uintptr_t number = 0;
    unsigned first_wave = 0;
    unsigned sectors = 0;  // a bit for each
  };
  Line& line_of(std::uintptr_t address, const Asker& asker);

  std::array<Line, 1 << index_bits> lines_{};
  std::uint64_t block_ = 0;
  unsigned lines_of_block_ = 0;
  unsigned most_lines_ = 0;
  // A line needs room only once, however many of a block's waves ask for it.
  double lines_asked_ = 0;
  double asked_by_first_waves_ = 0;
};

// What reaches the L2 cache for one buffer.
struct BufferTraffic {
  std::string name{};
  double size = 0;
  double seen = 0;  // by earlier kernels
  double read = 0;  // by the running kernel, counting each byte as often as it is asked for
  double written = 0;
  std::array<double, 2> used{};  // what its lanes wanted to load and to store
  double repeats = 1;            // how many times the sample's sweeps stand for
  Sweeps sweeps{};

  bool is_cached() const;
  MemoryTraffic end_kernel(const Competition& competition);
};

}  // namespace kstudy::emulator
