#include "reports/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reports/bottlenecks.hpp"
#include "reports/ranking.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

constexpr double near_ceiling_percent = 93;
constexpr double latency_bound_us = 10;  // a ceiling this short is mostly one launch's latency
constexpr double low_occupancy = 0.4;

// The kernel to judge occupancy by, since a small second pass may have little and cost nothing.
const KernelResources& fullest(const std::vector<KernelResources>& kernels) {
  return *std::ranges::max_element(kernels, {}, &KernelResources::occupancy);
}

std::string resource_cause(const std::vector<KernelResources>& kernels) {
  if (kernels.empty()) return "";
  const auto& spilling = *std::ranges::max_element(kernels, {}, &KernelResources::spill_bytes);
  if (spilling.spill_bytes > 0) {
    return fmt::format("each thread keeps {} in local memory instead of registers",
                       bytes_text(spilling.spill_bytes));
  }
  const KernelResources& best = fullest(kernels);
  if (!(best.occupancy > 0 && best.occupancy < low_occupancy)) return "";
  return fmt::format("occupancy is {:.0f}%, with {} registers, {} threads a block and {} shared",
                     100 * best.occupancy, best.registers, best.block_threads,
                     bytes_text(best.shared_bytes));
}

std::string sentence_for(const Standing& standing, const RankedCase& ranked) {
  const Result& result = *standing.result;
  const Timing* timing = timing_of(result);
  const double percent = standing.percent_of_ceiling.value_or(0);
  if (percent >= near_ceiling_percent) {
    return fmt::format("runs at {:.0f}% of the ceiling, so little is left to gain", percent);
  }
  if (std::string cause = resource_cause(result.resources); !cause.empty()) return cause;
  if (result.counters && result.counters->predicts_a_time()) {
    return (timing != nullptr ? "in the model, " : "") + bottleneck_sentence(*result.counters);
  }
  if (timing == nullptr) return "";
  if (percent > 50 && timing_of(*ranked.ceiling)->median_us < latency_bound_us) {
    return fmt::format("launch latency rules at this size: even the ceiling takes {}",
                       time_text(timing_of(*ranked.ceiling)->median_us));
  }
  std::string speed = percent > 0 ? fmt::format("runs at {:.0f}% of the ceiling", percent)
                                  : fmt::format("moves {} GB/s", number_text(timing->gb_per_s));
  if (result.resources.empty()) return speed;
  const KernelResources& kernel = fullest(result.resources);
  return fmt::format("{}, with {} registers, no spills and {:.0f}% occupancy", speed,
                     kernel.registers, 100 * kernel.occupancy);
}

}  // namespace

void explain(Report& report) {
  for (const RankedStudy& study : rank(report)) {
    for (const RankedCase& ranked : study.cases) {
      for (const Standing& standing : ranked.standings) {
        Result& result = report.results[standing.result - report.results.data()];
        if (result.status != Status::passed || result.role == Role::ceiling) continue;
        result.explanation = sentence_for(standing, ranked);
      }
    }
  }
}

}  // namespace kstudy
