#include "emulator/counters/contention.hpp"

#include <algorithm>

namespace kstudy::emulator {

void Contention::add(std::uintptr_t line, double time, std::uint64_t block, double block_weight,
                     double loop_weight) {
  const auto [entry, is_new] = lines_.try_emplace(line, Line{block});
  Line& known = entry->second;
  known.is_shared |= std::max(block, known.first_block) - std::min(block, known.first_block) > 1;
  if (!is_new) time *= loop_weight;  // other turns may go elsewhere, unless the line is met again
  known.time += time;
  if (block_weight <= 1) return;
  const auto near = stretches_.lower_bound(std::max<std::uint64_t>(block, 1) - 1);
  const bool has_a_neighbour = near != stretches_.end() && near->first <= block + 1;
  (has_a_neighbour ? near->second : stretches_[block])[line] += time * (block_weight - 1);
}

// A line that most stretches meet has all their time. Where blocks spread over many lines, that
// would pile the unseen ones onto the few that the sample happened to meet. There the share of a
// line is the chance that two stretches meet on one.
double Contention::longest() const {
  struct Sums {
    double time = 0;
    double pairs = 0;  // of the products of two stretches' times
    std::size_t stretches = 0;

    void add(double more) {
      pairs += time * more;
      time += more;
      ++stretches;
    }
  };
  Sums all;
  std::unordered_map<std::uintptr_t, Sums> by_line;
  for (const auto& [block, stretch] : stretches_) {
    double total = 0;
    for (const auto& [line, time] : stretch) {
      by_line[line].add(time);
      total += time;
    }
    all.add(total);
  }

  double longest = 0;
  double meetings = 0;
  for (const auto& [line, known] : lines_) {
    const auto sampled = by_line.find(line);
    const Sums sums = sampled == by_line.end() ? Sums{} : sampled->second;
    const bool is_common = known.is_shared && 2 * sums.stretches > all.stretches;
    longest = std::max(longest, known.time + (is_common ? sums.time : 0));
    meetings += sums.pairs;
  }
  return meetings == 0 ? longest : std::max(longest, all.time * meetings / all.pairs);
}

}  // namespace kstudy::emulator
