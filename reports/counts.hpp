// Figures that follow from the emulator's counts.
#pragma once

#include <cstdint>

#include "reports/report.hpp"

namespace kstudy {

inline constexpr std::uint64_t sector_bytes = 32;

inline double per_request(std::uint64_t sectors, const Traffic& traffic) {
  return traffic.requests == 0 ? 0 : static_cast<double>(sectors) / traffic.requests;
}

inline double sectors_per_request(const Traffic& traffic) {
  return per_request(traffic.sectors, traffic);
}

inline double load_sectors_per_request(const Counters& counters) {
  return counters.saved_load_ratio.value_or(sectors_per_request(counters.total.loads));
}

inline double store_sectors_per_request(const Counters& counters) {
  return counters.saved_store_ratio.value_or(sectors_per_request(counters.total.stores));
}

// What kernels asked of global memory, in whole sectors, plus what was copied.
inline std::uint64_t bytes_moved(const Counters& counters) {
  return (counters.total.loads.sectors + counters.total.stores.sectors) * sector_bytes +
         counters.bytes_copied;
}

inline double idle_percent(const Counts& counts) {
  const std::uint64_t lanes = counts.active_lanes + counts.idle_lanes;
  return lanes == 0 ? 0 : 100.0 * counts.idle_lanes / lanes;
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

}  // namespace kstudy
