#include "reports/change.hpp"

#include <algorithm>
#include <cmath>

namespace kstudy {
namespace {

// Two runs of one build differ by more than their samples admit: memory lands elsewhere and the
// device is warmer or cooler. On an H200 each launch took 0.15 us more in some runs than others.
constexpr double drift_share = 0.01;
constexpr double drift_us_a_launch = 0.2;

// How far the true median may lie under and over the measured one, at 95%.
struct Margins {
  double under = 0;
  double over = 0;
  double quartile_range = 0;
};

Margins margins_of(const Timing& timing) {
  if (timing.samples_us.empty()) {
    return {std::fmax(timing.median_us - timing.low_us, 0),
            std::fmax(timing.high_us - timing.median_us, 0)};
  }
  // From order statistics, which assume no distribution and ignore a stray slow sample.
  std::vector<double> sorted = timing.samples_us;
  std::ranges::sort(sorted);
  const std::size_t n = sorted.size();
  const auto outside = static_cast<std::size_t>(std::max(0.0, (n - 1.96 * std::sqrt(n) - 1) / 2));
  const double median = (sorted[(n - 1) / 2] + sorted[n / 2]) / 2;
  return {median - sorted[outside], sorted[n - 1 - outside] - median,
          sorted[n - 1 - n / 4] - sorted[n / 4]};
}

}  // namespace

double machine_drift_percent(const Timing& ceiling_before, const Timing& ceiling_after) {
  // On an H100 the quartiles of a device copy lie about 1 us apart, and of a host transfer 2 to
  // 10%.
  const auto is_unsteady = [](const Timing& ceiling) {
    return margins_of(ceiling).quartile_range > std::max(drift_share * ceiling.median_us, 5.0);
  };
  if (!is_unsteady(ceiling_before) && !is_unsteady(ceiling_after)) return 0;
  return 100 * std::abs(ceiling_after.median_us / ceiling_before.median_us - 1);
}

Change change_between(const Timing& before, const Timing& after, const Drift& between_runs,
                      double threshold_percent) {
  const Margins old_margins = margins_of(before);
  const Margins new_margins = margins_of(after);
  const double to_percent = 100 / before.median_us;
  const double percent = (after.median_us - before.median_us) * to_percent;
  const double noise_low = percent - std::hypot(new_margins.under, old_margins.over) * to_percent;
  const double noise_high = percent + std::hypot(new_margins.over, old_margins.under) * to_percent;
  const double drift =
      std::max(100 * drift_share, drift_us_a_launch * between_runs.launches * to_percent);

  // What wanders within a run, as transfers from a busy host do, wanders as far between runs.
  const double wander = (old_margins.quartile_range + new_margins.quartile_range) / 2 * to_percent;
  const double allowance = std::max(drift, wander) + between_runs.machine_percent;

  Change change{.percent = percent,
                .low_percent = noise_low - allowance,
                .high_percent = noise_high + allowance};
  if (change.low_percent > 0) {
    change.trend = Trend::slower;
    change.regression = percent > threshold_percent;
  } else if (change.high_percent < 0) {
    change.trend = Trend::faster;
  } else if (std::max(-noise_low, noise_high) > std::max(threshold_percent, drift)) {
    change.trend = Trend::unsure;
  }
  return change;
}

}  // namespace kstudy
