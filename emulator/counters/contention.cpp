#include "emulator/counters/contention.hpp"

#include <algorithm>
#include <vector>

namespace kstudy::emulator {

void Contention::add(std::uintptr_t spot, double time, const Source& source) {
  const auto [block, block_weight, loop_weight] = source;
  const auto [entry, is_new] = spots_.try_emplace(spot, Spot{block});
  Spot& known = entry->second;
  known.is_shared |= std::max(block, known.first_block) - std::min(block, known.first_block) > 1;
  if (!is_new) time *= loop_weight;  // other turns may go elsewhere, unless the spot is met again
  known.time += time;
  if (block_weight <= 1) return;
  const auto near = stretches_.lower_bound(std::max<std::uint64_t>(block, 1) - 1);
  const bool has_a_neighbour = near != stretches_.end() && near->first <= block + 1;
  (has_a_neighbour ? near->second : stretches_[block])[spot] += time * (block_weight - 1);
}

// A spot that nearly all stretches meet has all their time. Where blocks spread over many spots,
// that would pile the unseen ones onto the few that the sample happened to meet. There the share of
// a spot is the chance that two stretches meet on one.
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
  std::unordered_map<std::uintptr_t, Sums> by_spot;
  for (const auto& [block, stretch] : stretches_) {
    double total = 0;
    for (const auto& [spot, time] : stretch) {
      by_spot[spot].add(time);
      total += time;
    }
    all.add(total);
  }

  double longest = 0;
  double meetings = 0;
  for (const auto& [spot, known] : spots_) {
    const auto sampled = by_spot.find(spot);
    const Sums sums = sampled == by_spot.end() ? Sums{} : sampled->second;
    const bool is_common = known.is_shared && 4 * sums.stretches > 3 * all.stretches;
    longest = std::max(longest, known.time + (is_common ? sums.time : 0));
    meetings += sums.pairs;
  }
  return meetings == 0 ? longest : std::max(longest, all.time * meetings / all.pairs);
}

void Crowding::add(std::uint64_t block, std::uintptr_t address, unsigned lines, double time) {
  if (first_addresses_.size() < 64) first_addresses_.try_emplace(block, address);
  most_lines_ = std::max(most_lines_, lines);
  time_ += time;
}

double Crowding::time(double resident_blocks) const {
  std::vector<double> steps;
  for (const auto& [block, address] : first_addresses_) {
    const auto next = first_addresses_.find(block + 1);
    if (next == first_addresses_.end()) continue;
    steps.push_back(std::max(address, next->second) - std::min(address, next->second));
  }
  std::ranges::sort(steps);
  const double step = steps.empty() ? 0 : steps[steps.size() / 2];
  if (step == 0) return 0;
  constexpr double bytes_a_slice = 512;
  return time_ / (std::max(step * resident_blocks / bytes_a_slice, 1.0) * most_lines_);
}

}  // namespace kstudy::emulator
