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

// Requests that use only part of their sectors leave the rest to later ones. If those come only
// after a sweep through the whole buffer, the L2 cache may have lost the sectors by then.
class Sweeps {
 public:
  struct Asker {
    std::uint64_t stretch;  // differs between blocks unless the sample has all those between them
    std::uint64_t wave;
    double resident_waves;  // which are taken to do the like at the same time
    double sectors_so_far;  // that the kernel has asked of any buffer, with this request's
  };
  void add(std::span<const LaneAddress> lanes, const GlobalCost& cost, const Asker& asker);
  bool outgrow_the_cache(double buffer_bytes) const;

 private:
  struct Visit {
    std::uint64_t wave;
    double sectors_so_far;
  };
  // Of this stretch.
  std::unordered_map<std::uintptr_t, Visit> sectors_;
  double asked_ = 0;
  double found_ = 0;  // in the cache

  std::uint64_t stretch_ = 0;
  double requests_ = 0;
  bool returns_soon_ = false;
  double touched_ = 0;  // bytes of whole lines
  double spanned_ = 0;
};

// What reaches the L2 cache for one buffer.
struct BufferTraffic {
  std::string name{};
  double size = 0;
  double seen = 0;  // by earlier kernels
  double read = 0;  // by the running kernel, counting each byte as often as it is asked for
  double written = 0;
  double used = 0;     // what its lanes wanted of that, or got from the L1 cache
  double refills = 0;  // further traffic, if sectors leave the cache before they are all written
  Sweeps sweeps{};

  bool is_cached() const;
  // Returns the bytes that the running kernel moved to and from memory.
  double end_kernel();
};

}  // namespace kstudy::emulator
