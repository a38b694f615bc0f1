// Atomics on one line of memory take turns, wherever they come from.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>

namespace kstudy::emulator {

class Contention {
 public:
  // A sampled block or turn stands for others. Those count only once the line is seen to be shared:
  // with a block that is no neighbour, or with an earlier request.
  void add(std::uintptr_t line, double time, std::uint64_t block, double block_weight,
           double loop_weight) {
    const auto [entry, is_new] = lines_.try_emplace(line, Line{block});
    Line& known = entry->second;
    const bool is_far = std::max(block, known.first_block) - std::min(block, known.first_block) > 1;
    known.time += time * (is_far ? block_weight : 1) * (is_new ? 1 : loop_weight);
    longest_ = std::max(longest_, known.time);
  }

  // The time of the busiest line.
  double longest() const { return longest_; }

 private:
  struct Line {
    std::uint64_t first_block = 0;
    double time = 0;
  };
  std::unordered_map<std::uintptr_t, Line> lines_;
  double longest_ = 0;
};

}  // namespace kstudy::emulator
