#include "harness/timing/interleave.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <random>

#include "harness/timing/samples.hpp"

namespace kstudy {

std::vector<std::vector<double>> interleave(std::span<const TakeSample> contestants,
                                            const std::function<void()>& after_round,
                                            const SamplingLimits& limits) {
  using Clock = std::chrono::steady_clock;
  std::vector<std::vector<double>> samples(contestants.size());
  std::vector<std::chrono::duration<double>> spent(contestants.size());
  std::vector<bool> failed(contestants.size());
  std::vector<std::size_t> running(contestants.size());
  std::iota(running.begin(), running.end(), 0);

  // Takes one sample, and says whether that was the contestant's last.
  const auto take_turn = [&](std::size_t who) {
    const Clock::time_point start = Clock::now();
    const std::optional<double> sample = contestants[who]();
    failed[who] = !sample;
    if (!sample) return true;
    spent[who] += Clock::now() - start;
    samples[who].push_back(*sample);
    return spent[who].count() > limits.budget_seconds &&
           samples[who].size() >= limits.fewest_when_slow;
  };
  const auto has_settled = [&](std::size_t who) { return is_settled(summarize(samples[who], 0)); };
  const auto has_lost = [&](std::size_t who) {
    if (who >= limits.races.size() || limits.races[who].empty()) return false;
    const double best = std::ranges::min(samples[who]);
    for (std::size_t rival = 0; rival < limits.races.size(); ++rival) {
      if (limits.races[rival] != limits.races[who] || failed[rival]) continue;
      if (best > limits.losing_ratio * summarize(samples[rival], 0).median_us) return true;
    }
    return false;
  };

  std::mt19937 random;
  for (std::size_t round = 1; round <= limits.most && !running.empty(); ++round) {
    std::ranges::shuffle(running, random);  // nobody always follows the same neighbour
    std::erase_if(running, take_turn);
    after_round();
    if (round >= limits.fewest_when_slow) std::erase_if(running, has_lost);
    if (round >= limits.fewest && std::ranges::all_of(running, has_settled)) break;
  }
  return samples;
}

}  // namespace kstudy
