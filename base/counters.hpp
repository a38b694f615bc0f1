// What the emulator counts in a launch.
#pragma once

#include <kstudy/case.hpp>

#include <algorithm>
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

struct LineCounts {
  SourceLine source{};
  Counts counts{};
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
  double modelled_cost = 0;        // a model, not a time: lower is better
  // Sectors a request, where a saved report gives them without the counts behind them.
  std::optional<double> saved_load_ratio{};
  std::optional<double> saved_store_ratio{};
};

}  // namespace kstudy
