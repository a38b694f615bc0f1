// Takes turns between everything that is timed on one case, so that drift hits all alike.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace kstudy {

// Microseconds for one launch, or nothing once the variant has failed.
using TakeSample = std::function<std::optional<double>()>;

struct SamplingLimits {
  std::size_t fewest = 25;
  std::size_t most = 150;
  // Wall time for one contestant, after which `fewest_when_slow` samples will do.
  double budget_seconds = 0.15;
  std::size_t fewest_when_slow = 9;
  // Contestants with the same name here, by position, race each other. After `fewest_when_slow`
  // samples, one whose best is this much slower than the leader's median takes no more.
  std::vector<std::string> races{};
  double losing_ratio = 1.05;
};

// Returns each contestant's samples. `after_round` runs after every round of turns.
std::vector<std::vector<double>> interleave(std::span<const TakeSample> contestants,
                                            const std::function<void()>& after_round,
                                            const SamplingLimits& limits = {});

}  // namespace kstudy
