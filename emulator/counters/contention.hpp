// Atomics on one spot of memory take turns, wherever they come from.
#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>

namespace kstudy::emulator {

class Contention {
 public:
  // A sampled block or turn stands for as many as its weight.
  struct Source {
    std::uint64_t block;
    double block_weight;
    double loop_weight;

    double weight() const { return block_weight * loop_weight; }
  };
  void add(std::uintptr_t spot, double time, const Source& source);
  // The time of the busiest spot.
  double longest() const;

 private:
  struct Spot {
    std::uint64_t first_block = 0;
    bool is_shared = false;  // by blocks that are no neighbours
    double time = 0;         // of the blocks that ran
  };
  // The blocks that one sampled block, or a pair of neighbours, stands for.
  using Stretch = std::unordered_map<std::uintptr_t, double>;  // their time on each spot

  std::unordered_map<std::uintptr_t, Spot> spots_;
  std::map<std::uint64_t, Stretch> stretches_;  // by the first of their blocks to come here
};

// Blocks that run together are neighbours. If each adds just beside the one before, they keep only
// a few slices of the L2 cache busy at a time, however many they reach in the end.
class Crowding {
 public:
  // `time` is that of all the request's `lines` in their slices.
  void add(std::uint64_t block, std::uintptr_t address, unsigned lines, double time);
  double time(double resident_blocks) const;
  double total() const { return time_; }  // in all slices together

 private:
  std::map<std::uint64_t, std::uintptr_t> first_addresses_;  // by block
  unsigned most_lines_ = 1;
  double time_ = 0;
};

}  // namespace kstudy::emulator
