// Which accesses go on to the L2 cache, and which from there to memory. A sample sees only a few
// blocks, so the L1 cache is followed within a block, and the L2 cache by whole buffers.
#pragma once

#include <array>
#include <string>
#include <unordered_map>

#include "emulator/counters/requests.hpp"

namespace kstudy::emulator {

class L1Cache {
 public:
  struct Misses {
    unsigned lines = 0;
    unsigned sectors = 0;
  };
  // `block` differs for every block of every launch. Blocks share nothing.
  Misses read(std::span<const LaneAddress> lanes, std::uint64_t block);

 private:
  static constexpr unsigned index_bits = 14;  // more than a GPU's, since waves run in turn here
  struct Line {
    std::uint64_t block = 0;
    std::uintptr_t number = 0;
    unsigned sectors = 0;  // a bit for each
  };
  std::array<Line, 1 << index_bits> lines_{};
};

// Requests that use only part of their sectors leave the rest to later ones, and the L2 cache may
// have lost the sectors by then. A sample shows when a block comes back to its own sectors. If
// neither it nor its neighbour does, the rest is taken to come after a sweep through the buffer.
class Sweeps {
 public:
  struct Asker {
    std::uint64_t stretch;  // differs between blocks unless the sample has all those between them
    std::uint64_t block;
    double progress;        // the sectors that its wave has asked of any buffer
    double resident_waves;  // which are taken to keep pace with it
    double weight;
    unsigned bytes;  // of each lane
    bool stores;
  };
  void add(std::span<const LaneAddress> lanes, const GlobalCost& cost, const Asker& asker);
  // The traffic to memory if the cache kept no sector for long.
  double lost_bytes(double buffer_bytes) const;

 private:
  struct Visit {
    std::uint64_t block;
    double progress;
    std::uint32_t used = 0;  // a bit for each byte
    double weight = 0;       // of the first visit, until all bytes are used
  };
  void follow(std::span<const LaneAddress> lanes, const GlobalCost& cost, const Asker& asker);

  // Of this stretch.
  std::unordered_map<std::uintptr_t, Visit> sectors_;
  double asked_ = 0;
  double from_a_neighbour_ = 0;

  std::uint64_t stretch_ = 0;
  bool neighbours_go_on_ = false;
  bool stores_ = false;
  double bytes_ = 0;  // if every request went to memory
  // Sectors that were followed, and those of them that were left unfinished or came again too late.
  double followed_ = 0;
  double unfinished_ = 0;
  double late_ = 0;
  double requests_ = 0;
  double touched_ = 0;  // bytes of whole lines
  double spanned_ = 0;
};

double memory_bytes_of(unsigned lines, unsigned sectors);

// What reaches the L2 cache for one buffer.
struct BufferTraffic {
  std::string name{};
  double size = 0;
  double seen = 0;  // by earlier kernels
  double read = 0;  // by the running kernel, counting each byte as often as it is asked for
  double written = 0;
  double used = 0;     // what its lanes wanted of that, or got from the L1 cache
  double repeats = 1;  // how many times the sample's sweeps stand for
  Sweeps sweeps{};

  bool is_cached() const;
  bool needs_the_cache() const { return sweeps.lost_bytes(size) * repeats > 2 * size; }
  // Returns the bytes that the running kernel moved to and from memory. `competing` is the size of
  // all buffers that need the cache.
  double end_kernel(double competing);
};

}  // namespace kstudy::emulator
