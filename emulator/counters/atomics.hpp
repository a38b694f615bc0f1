// How long a kernel's atomics on global memory keep the busiest part of the L2 cache busy.
#pragma once

#include "emulator/counters/contention.hpp"
#include "emulator/counters/cost_model.hpp"
#include "emulator/counters/requests.hpp"
#include "emulator/counters/timeline.hpp"

namespace kstudy::emulator {

class Atomics {
 public:
  struct Update {
    Atomic operation;
    unsigned bytes;
    bool sees_result;
    bool swaps_in_a_sum;   // so it fails whenever another thread came first
    bool has_one_address;  // as the compiler can tell
  };
  // Returns the time that it adds, to blame its line by.
  double add(const Update& update, std::span<const LaneAddress> lanes, const GlobalCost& cost,
             const Contention::Source& source, Timeline& timeline);
  // Whether the waves draw one ticket after another from a counter.
  bool has_work_queue() const { return has_work_queue_; }
  double time(const Occupancy& grid) const;

 private:
  double add_swap_loop(std::span<const LaneAddress> lanes, const Contention::Source& source,
                       Timeline& timeline);

  Contention slices_;
  Contention sectors_;
  Crowding crowding_;
  bool has_work_queue_ = false;
  // Of loops that swap in a sum.
  Contention swaps_by_word_;
  Contention swaps_by_slice_;
  double swaps_ = 0;
  double swappers_ = 0;
};

}  // namespace kstudy::emulator
