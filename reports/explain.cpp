#include "reports/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reports/counts.hpp"
#include "reports/ranking.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

// Rough prices in sectors of memory traffic. They only choose which true statement to make.
constexpr double bank_pass_price = 0.4;
constexpr double shuffle_price = 0.4;
constexpr double barrier_price = 1;
constexpr double atomic_price = 8;
constexpr double idle_lane_price = 1.0 / 32;

constexpr double negligible_share = 0.15;  // of the sectors that the case needs
constexpr double near_ceiling_percent = 93;
constexpr double latency_bound_us = 10;  // a ceiling this short is mostly one launch's latency
constexpr double low_occupancy = 0.4;
constexpr double few_bytes_a_thread = 16;  // too few in flight to hide the memory's latency

struct Cause {
  double price = 0;
  std::string sentence{};
};

// "line 14", with the file's name where the kernels span several.
std::string line_name(const SourceLine& source, const Counters& counters) {
  if (source.line == 0) return "an unknown line";  // as in a build without debug information
  const bool one_file = std::ranges::all_of(
      counters.lines, [&](const LineCounts& line) { return line.source.file == source.file; });
  const std::string file = source.file.substr(source.file.rfind('/') + 1);
  return fmt::format("{}line {}", one_file ? "" : file + " ", source.line);
}

// Prices the whole launch with `price_of`, and words it for the line that costs most.
template <class Price, class Words>
Cause cause_by_line(const Counters& counters, Price price_of, Words words) {
  const auto worst = std::ranges::max_element(
      counters.lines, {}, [&](const LineCounts& line) { return price_of(line.counts); });
  if (worst == counters.lines.end() || price_of(worst->counts) <= 0) return {};
  return {price_of(counters.total), words(line_name(worst->source, counters), worst->counts)};
}

Cause scattered(const Counters& counters, Traffic Counts::* direction, const char* accesses) {
  return cause_by_line(
      counters,
      [&](const Counts& c) {
        return 1.0 * (c.*direction).sectors - 1.0 * (c.*direction).ideal_sectors;
      },
      [&](const std::string& line, const Counts& counts) {
        const Traffic& traffic = counts.*direction;
        return fmt::format("{} {} touch {} sectors a request where {} would do", line, accesses,
                           short_number_text(sectors_per_request(traffic)),
                           short_number_text(per_request(traffic.ideal_sectors, traffic)));
      });
}

Cause bank_conflicts(const Counters& counters) {
  return cause_by_line(
      counters, [](const Counts& c) { return bank_pass_price * c.bank_conflicts; },
      [](const std::string& line, const Counts& counts) {
        return fmt::format("{} has {}-way bank conflicts in shared memory", line,
                           counts.worst_bank_conflict);
      });
}

Cause idle_lanes(const Counters& counters) {
  return cause_by_line(
      counters, [](const Counts& c) { return idle_lane_price * c.idle_lanes; },
      [](const std::string& line, const Counts& counts) {
        return fmt::format("{} runs with {:.0f}% of its lanes idle", line, idle_percent(counts));
      });
}

// One kind of instruction that is run often for the bytes that it serves.
Cause frequent(const Counters& counters, std::uint64_t Counts::* count, double price,
               const char* what) {
  return cause_by_line(
      counters, [&](const Counts& c) { return price * (c.*count); },
      [&](const std::string& line, const Counts&) {
        return fmt::format("{} for every {} of data, as at {}", what,
                           bytes_text(1.0 * counters.bytes_needed / (counters.total.*count)), line);
      });
}

Cause extra_traffic(const Counters& counters) {
  const Counts& total = counters.total;
  const double asked = total.loads.ideal_sectors + total.stores.ideal_sectors;
  const double needed = 1.0 * counters.bytes_needed / sector_bytes;
  return {asked - needed,
          fmt::format("moves {} the bytes that it needs, in {}", traffic_text(counters),
                      counted(counters.launches, "launch", "es"))};
}

// The dearest thing that the emulator counted, or "" if nothing costs much.
std::string counted_cause(const Counters& counters) {
  if (counters.bytes_needed == 0) return "";
  const Cause causes[] = {
      scattered(counters, &Counts::stores, "stores"),
      scattered(counters, &Counts::loads, "loads"),
      bank_conflicts(counters),
      idle_lanes(counters),
      extra_traffic(counters),
      frequent(counters, &Counts::atomics, atomic_price, "threads do an atomic"),
      frequent(counters, &Counts::barriers, barrier_price, "waves wait at a barrier"),
      frequent(counters, &Counts::shuffles, shuffle_price, "waves shuffle")};
  const Cause& dearest = *std::ranges::max_element(causes, {}, &Cause::price);
  const bool matters = dearest.price * sector_bytes > negligible_share * counters.bytes_needed;
  return matters ? dearest.sentence : "";
}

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

std::string without_waste(const Counters& counters) {
  if (counters.bytes_needed == 0) return "the case has no bytes to move";
  if (counters.bytes_copied * 2 > counters.bytes_needed || counters.threads == 0) {
    return fmt::format("copies {} and runs {}, with little waste",
                       bytes_text(counters.bytes_copied), counted(counters.launches, "kernel"));
  }
  const double a_thread = 1.0 * counters.bytes_needed / counters.threads;
  return fmt::format(
      "little waste, {} {}",
      a_thread < few_bytes_a_thread ? "but each thread moves only" : "and each thread moves",
      bytes_text(a_thread));
}

std::string sentence_for(const Standing& standing, const RankedCase& ranked) {
  const Result& result = *standing.result;
  const Timing* timing = timing_of(result);
  const double percent = standing.percent_of_ceiling.value_or(0);
  if (percent >= near_ceiling_percent) {
    return fmt::format("runs at {:.0f}% of the ceiling, so little is left to gain", percent);
  }
  const bool counted_elsewhere = result.counters && result.counters->shape != result.problem.shape;
  const std::string where =
      counted_elsewhere ? " (counted on " + shape_text(result.counters->shape) + ")" : "";
  if (result.counters) {
    if (const std::string cause = counted_cause(*result.counters); !cause.empty())
      return cause + where;
  }
  if (timing == nullptr && !result.counters) return "";
  if (std::string cause = resource_cause(result.resources); !cause.empty()) return cause;
  if (percent > 50 && timing_of(*ranked.ceiling)->median_us < latency_bound_us) {
    return fmt::format("launch latency rules at this size: even the ceiling takes {}",
                       time_text(timing_of(*ranked.ceiling)->median_us));
  }
  if (result.counters) return without_waste(*result.counters) + where;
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
