// Which accesses go on to the L2 cache, and which from there to memory. A sample sees only a few
// blocks, so the L1 cache is followed within a block, and the L2 cache by whole buffers.
#pragma once

#include <array>
#include <map>
#include <string>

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
  static constexpr unsigned index_bits = 11;
  struct Line {
    std::uint64_t block = 0;
    std::uintptr_t number = 0;
    unsigned sectors = 0;  // a bit for each
  };
  std::array<Line, 1 << index_bits> lines_{};
};

// What reaches the L2 cache for one buffer.
struct BufferTraffic {
  std::string name{};
  double size = 0;
  double seen = 0;  // by earlier kernels
  double read = 0;  // by the running kernel, counting each byte as often as it is asked for
  double written = 0;

  bool is_cached() const;
  // Returns the bytes that the running kernel moved to and from memory.
  double end_kernel();
};

}  // namespace kstudy::emulator
