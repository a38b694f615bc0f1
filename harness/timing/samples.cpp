#include "harness/timing/samples.hpp"

#include <algorithm>
#include <cmath>

namespace kstudy {
namespace {

// The event timer of an H100 moves in steps of 0.032 us, so no interval gets narrower than that.
constexpr double timer_step_us = 0.033;

double width(const Timing& timing) { return timing.high_us - timing.low_us; }

// The largest k for which the kth smallest and kth largest of n samples (from 0) enclose the true
// median 95% of the time, whatever the distribution: the count below it is binomial(n, 1/2).
std::size_t interval_rank(std::size_t n) {
  double term = std::pow(0.5, static_cast<double>(n));
  double tail = term;
  std::size_t rank = 0;
  while (true) {
    term *= static_cast<double>(n - rank) / static_cast<double>(rank + 1);
    tail += term;
    if (tail > 0.025) return rank;
    ++rank;
  }
}

}  // namespace

Timing summarize(const std::vector<double>& samples_us, std::uint64_t bytes) {
  std::vector<double> sorted = samples_us;
  std::ranges::sort(sorted);
  const std::size_t n = sorted.size();
  const double median = (sorted[(n - 1) / 2] + sorted[n / 2]) / 2;
  const std::size_t rank = interval_rank(n);
  return {.median_us = median,
          .low_us = sorted[rank],
          .high_us = sorted[n - 1 - rank],
          .gb_per_s = median > 0 ? static_cast<double>(bytes) / median / 1e3 : 0,
          .samples_us = samples_us};
}

bool is_settled(const Timing& timing) {
  return width(timing) <= std::max(0.004 * timing.median_us, 2 * timer_step_us);
}

bool is_noisy(const Timing& timing) {
  return width(timing) > std::max(0.05 * timing.median_us, 10 * timer_step_us);
}

}  // namespace kstudy
