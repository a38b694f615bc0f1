// Atomics on one line of memory take turns, wherever they come from.
#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>

namespace kstudy::emulator {

class Contention {
 public:
  // A sampled block or turn stands for as many as its weight.
  void add(std::uintptr_t line, double time, std::uint64_t block, double block_weight,
           double loop_weight);
  // The time of the busiest line.
  double longest() const;

 private:
  struct Line {
    std::uint64_t first_block = 0;
    bool is_shared = false;  // by blocks that are no neighbours
    double time = 0;         // of the blocks that ran
  };
  // The blocks that one sampled block, or a pair of neighbours, stands for.
  using Stretch = std::unordered_map<std::uintptr_t, double>;  // their time on each line

  std::unordered_map<std::uintptr_t, Line> lines_;
  std::map<std::uint64_t, Stretch> stretches_;  // by the first of their blocks to come here
};

}  // namespace kstudy::emulator
