#include "emulator/counters/contention.hpp"

#include <algorithm>
#include <vector>

#include "emulator/counters/device_figures.hpp"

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
// that would pile the unseen ones onto the few that the sample happened to meet. There the time
// that lands on spots which other blocks met too tells what all the known spots get together.
double Contention::longest() const {
  struct Sums {
    double time = 0;
    std::size_t stretches = 0;
  };
  std::unordered_map<std::uintptr_t, Sums> by_spot;
  for (const auto& [block, stretch] : stretches_) {
    for (const auto& [spot, time] : stretch) {
      by_spot[spot].time += time;
      ++by_spot[spot].stretches;
    }
  }

  double longest = 0;
  double on_known_spots = 0;
  for (const auto& [spot, known] : spots_) {
    const Sums sums = known.is_shared ? by_spot[spot] : Sums{};
    const bool is_common = 4 * sums.stretches > 3 * stretches_.size();
    longest = std::max(longest, known.time + (is_common ? sums.time : 0));
    on_known_spots += known.time + sums.time;
  }
  return std::max(longest, on_known_spots / std::max<std::size_t>(spots_.size(), 1));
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
  return time_ / (std::max(step * resident_blocks / figures::bytes_a_slice, 1.0) * most_lines_);
}

}  // namespace kstudy::emulator
