// What the emulator counts in a launch.
#pragma once

#include <kstudy/case.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/finding.hpp"

namespace kstudy {

// Global memory traffic in one direction. A request is one instruction of one wave.
struct Traffic {
  std::uint64_t requests = 0;
  std::uint64_t sectors = 0;        // 32-byte sectors touched, summed over requests
  std::uint64_t ideal_sectors = 0;  // the fewest that could hold each request's bytes
};

struct Counts {
  Traffic loads{};
  Traffic stores{};
  std::uint64_t shared_requests = 0;
  std::uint64_t bank_conflicts = 0;       // passes beyond the fewest that each request needs
  std::uint64_t worst_bank_conflict = 1;  // n for an n-way conflict
  std::uint64_t barriers = 0;             // per wave
  std::uint64_t shuffles = 0;             // per wave
  std::uint64_t atomics = 0;              // per thread
  std::uint64_t active_lanes = 0;         // summed over requests and shuffles
  std::uint64_t idle_lanes = 0;
};

inline void operator+=(Traffic& sum, const Traffic& part) {
  sum.requests += part.requests;
  sum.sectors += part.sectors;
  sum.ideal_sectors += part.ideal_sectors;
}

inline void operator+=(Counts& sum, const Counts& part) {
  sum.loads += part.loads;
  sum.stores += part.stores;
  sum.shared_requests += part.shared_requests;
  sum.bank_conflicts += part.bank_conflicts;
  sum.worst_bank_conflict = std::max(sum.worst_bank_conflict, part.worst_bank_conflict);
  sum.barriers += part.barriers;
  sum.shuffles += part.shuffles;
  sum.atomics += part.atomics;
  sum.active_lanes += part.active_lanes;
  sum.idle_lanes += part.idle_lanes;
}

// Calls visit(name in JSON, member) for each count that adds up over lines.
template <class MaybeConstCounts, class Visit>
void for_each_count(MaybeConstCounts& counts, Visit visit) {
  visit("load_requests", counts.loads.requests);
  visit("load_sectors", counts.loads.sectors);
  visit("load_ideal_sectors", counts.loads.ideal_sectors);
  visit("store_requests", counts.stores.requests);
  visit("store_sectors", counts.stores.sectors);
  visit("store_ideal_sectors", counts.stores.ideal_sectors);
  visit("shared_requests", counts.shared_requests);
  visit("bank_conflicts", counts.bank_conflicts);
  visit("barriers", counts.barriers);
  visit("shuffles", counts.shuffles);
  visit("atomics", counts.atomics);
  visit("active_lanes", counts.active_lanes);
  visit("idle_lanes", counts.idle_lanes);
}

struct LineCounts {
  SourceLine source{};
  Counts counts{};
};

// What can hold a run back in the model. docs/model.md describes each.
enum class Limit : std::uint8_t {
  launches,
  memory,
  host_link,
  l2_cache,
  banks,
  constant_reads,
  instructions,
  atomics,
  block_starts,
  small_grid,
  occupancy,
  load_latency,
  serial_steps,
};

// In the order of the enumeration.
inline constexpr std::array<std::string_view, 13> limit_names{
    "launches",       "memory",       "host_link",   "l2_cache",     "banks",
    "constant_reads", "instructions", "atomics",     "block_starts", "small_grid",
    "occupancy",      "load_latency", "serial_steps"};

constexpr std::string_view name_of(Limit limit) {
  return limit_names[static_cast<std::size_t>(limit)];
}

// A limit, and the place that is most to blame for it.
struct Bottleneck {
  Limit limit = Limit::launches;
  double us = 0;  // what the run would take if this were its only limit
  SourceLine source{};
  std::string buffer{};      // that the line accesses
  std::uint64_t blocks = 0;  // of its kernel; 0 for a copy
  std::uint64_t block_threads = 0;
  // For memory the bytes moved, for instructions those of a wave, for occupancy its share of 1, for
  // load_latency a thread's bytes in flight, for launches how often the host waits, and for
  // small_grid and block_starts the share of the blocks that find no work.
  double figure = 0;
};

// What the emulator counted in one launch on `shape`.
struct Counters {
  Shape shape{};
  Counts total{};
  std::vector<LineCounts> lines{};
  std::uint64_t launches = 0;
  std::uint64_t threads = 0;
  std::uint64_t bytes_needed = 0;
  std::uint64_t bytes_copied = 0;  // by hipMemcpy and its kin
  // The model's prediction, in microseconds. In a saved report with no bottlenecks it has no unit.
  double modelled_cost = 0;
  std::vector<Bottleneck> bottlenecks{};  // the greatest first
  // Sectors a request, where a saved report gives them without the counts behind them.
  std::optional<double> saved_load_ratio{};
  std::optional<double> saved_store_ratio{};

  bool predicts_a_time() const { return !bottlenecks.empty(); }
};

}  // namespace kstudy
