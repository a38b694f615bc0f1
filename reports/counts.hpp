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

// Of the sectors that the requests touched, the share that their bytes needed.
inline double ideal_percent(const Traffic& traffic) {
  return traffic.sectors == 0 ? 100 : 100.0 * traffic.ideal_sectors / traffic.sectors;
}

}  // namespace kstudy
