// Requests that use only part of a sector leave the rest to later ones, and the L2 cache may have
// lost the sector by then. A sample shows when a block comes back to its own sectors, and a survey
// when other blocks do. Without a survey, what neither the block nor its neighbour comes back to is
// taken to wait for a sweep through the buffer.
#pragma once

#include <algorithm>
#include <unordered_map>

#include "emulator/counters/reuse.hpp"

namespace kstudy::emulator {

double memory_bytes_of(double lines, double sectors);

// What coming back to sectors costs a buffer that is far larger than the L2 cache.
struct Losses {
  double bytes = 0;  // that cross to or from memory in vain
  double fills = 0;  // partly stored sectors that wait so long that the cache fetches their rest

  void add(const Losses& more, double times) {
    bytes += more.bytes * times;
    fills += more.fills * times;
  }
};

// The buffers that leave sectors unfinished, and so need the cache at the same time.
struct Competition {
  double bytes = 0;
  double swept = 0;  // between two visits
  double drift = 0;  // more, as blocks that began in step drift apart
};

class Sweeps {
 public:
  struct Asker {
    std::uint64_t stretch;  // differs between blocks unless the sample has all those between them
    std::uint64_t block;
    double progress;  // the lines that each block has asked for, at the pace of this wave
    double lines_a_block;
    double resident_blocks;
    double resident_share;  // if that is all blocks, each turn of theirs is a sweep
    double bursts;          // what it adds to those of an average wave
    double weight;
    double past_l1;  // the share of its sectors that reach the L2 cache
    unsigned bytes;  // of each lane
    bool stores;
  };
  void add(std::span<const LaneAddress> lanes, const GlobalCost& cost, const Asker& asker);
  // Returns the buffer's part in the competition.
  Competition end_kernel(double buffer_bytes);
  // Of a kernel that has ended.
  Losses losses(const Competition& all) const;

  Reuse reuse;

 private:
  struct Sector {
    // Of the first visit.
    double sweep;
    double weight;
    double waste;
    // Of the last.
    std::uint64_t block = 0;
    double progress = 0;
    std::uint32_t used = 0;  // by all visits: a bit for each byte
  };
  void visit(std::uintptr_t number, std::uint32_t used, double bytes, const Asker& asker);
  void end_stretch();
  double drift(double buffer_bytes) const;
  Losses at_stake() const {
    return {left_to_neighbours_.bytes + unfinished_.bytes,
            left_to_neighbours_.fills + unfinished_.fills};
  }
  double scale() const { return visits_ / std::max(followed_visits_, 1.0); }

  // Of this stretch.
  std::unordered_map<std::uintptr_t, Sector> sectors_;
  double asked_ = 0;
  double from_a_neighbour_ = 0;

  std::uint64_t stretch_ = 0;
  bool neighbours_go_on_ = false;
  bool stores_ = false;
  double visits_ = 0;
  double followed_visits_ = 0;
  double bursts_ = 0;
  double resident_share_ = 1;
  Losses certain_;  // whenever other blocks come
  Losses by_neighbours_;
  // If all of these sectors were lost.
  Losses left_to_neighbours_;
  Losses unfinished_;
  double densities_ = 0;  // of their sweeps, summed over the unfinished sectors
  double wide_requests_ = 0;
  double spanned_ = 0;  // by those
};

}  // namespace kstudy::emulator
