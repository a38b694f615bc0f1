// How far apart in time different blocks come to the same sectors. A sample's blocks are too few to
// show that, so a survey runs the beginning of all resident blocks, and their visits are put in the
// order that they would have on a GPU. To save time, only a few lines of each buffer are followed.
#pragma once

#include <vector>

#include "emulator/counters/device_figures.hpp"
#include "emulator/counters/requests.hpp"

namespace kstudy::emulator {

// The visits of one buffer. A block's returns to its own sectors are left out.
struct Reuse {
  // How many times the L2 cache's size was asked for since another block's visit.
  std::vector<double> distances;
  double first_visits = 0;
  double used_sectors = 0;  // the first visits that no order of blocks could save

  bool is_known() const { return first_visits >= 16; }
  // Of the other visits, the share that `event` befalls if the distances are `drift` longer.
  double share(const figures::Chance& event, double drift) const;
};

class Survey {
 public:
  struct Visitor {
    std::uint64_t round;  // of resident blocks
    unsigned request;     // of its wave
    std::uint64_t block;
  };
  struct Visit {
    Visitor visitor;
    std::uintptr_t address;
    unsigned bytes;
    Reuse* reuse;  // of its buffer
  };
  void add(const Visit& visit);
  // Fills in each buffer's `Reuse`.
  void finish();

 private:
  std::vector<Visit> visits_;
};

}  // namespace kstudy::emulator
