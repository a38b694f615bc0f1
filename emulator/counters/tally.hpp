// Counts, for each source line, what waves do, and turns a kernel's totals into modelled work.
#pragma once

#include <array>
#include <bitset>
#include <map>
#include <unordered_map>

#include "base/counters.hpp"
#include "emulator/checks/memory.hpp"
#include "emulator/checks/races.hpp"
#include "emulator/counters/cost_model.hpp"
#include "emulator/counters/requests.hpp"

namespace kstudy::emulator {

class Tally {
 public:
  Engines engines;

  void begin_kernel(const std::vector<Place>& places, unsigned wave_size);
  void count_request(const Request& request, const std::uint64_t* addresses, Space space,
                     Stalls& stalls);
  void count_shuffle(std::uint16_t place, Lanes lanes, unsigned bytes, Stalls& stalls);
  void count_barrier(std::uint16_t place) { ++by_place_[place].barriers; }
  void count_step() { ++kernel_.steps; }
  // At a barrier and at the end of a block, with the cycles of its slowest wave.
  void count_phase(double cycles) { kernel_.block_cycles += cycles; }
  Work end_kernel(std::uint64_t blocks, unsigned block_threads, unsigned resident_blocks);
  void count_copy(std::uint64_t bytes) { launch_.bytes_copied += bytes; }

  // Leaves the counts at zero.
  Counters take();

 private:
  static constexpr std::size_t sectors_per_set = 4096;

  void count_lanes(Counts& counts, unsigned active) const;
  void count_shared(const Request& request, std::span<const LaneAddress> lanes, Stalls& stalls);
  void count_global(const Request& request, std::span<const LaneAddress> lanes, Space space,
                    Stalls& stalls);

  Counters launch_{};
  std::map<std::pair<std::string, int>, Counts> by_line_;
  // Of the running kernel.
  const std::vector<Place>* places_ = nullptr;
  unsigned wave_size_ = 32;
  std::vector<Counts> by_place_;
  KernelTotals kernel_{};
  std::array<std::unordered_map<std::uintptr_t, std::bitset<sectors_per_set>>, 2> touched_{};
};

}  // namespace kstudy::emulator
