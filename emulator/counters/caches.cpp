#include "emulator/counters/caches.hpp"

#include <algorithm>
#include <utility>

#include "emulator/counters/device_figures.hpp"

namespace kstudy::emulator {
namespace {

// Each half of the cache keeps its own copy of what its compute units read.
constexpr double cached_bytes = figures::l2_bytes / 2;

}  // namespace

L1Cache::Misses L1Cache::read(std::span<const LaneAddress> lanes, std::uint64_t block) {
  Misses misses;
  std::uintptr_t last_missed = 0;
  for (const LaneAddress& lane : lanes) {
    const std::uintptr_t number = lane.address / line_bytes;
    const unsigned sector = 1U << (lane.address % line_bytes / sector_bytes);
    Line& line = lines_[number * 0x9e3779b97f4a7c15 >> (64 - index_bits)];
    if (line.block != block || line.number != number) line = {block, number};
    if ((line.sectors & sector) != 0) continue;
    line.sectors |= sector;
    ++misses.sectors;
    if (std::exchange(last_missed, number) != number) ++misses.lines;
  }
  return misses;
}

bool BufferTraffic::is_cached() const { return seen + written >= size && size <= cached_bytes; }

double BufferTraffic::end_kernel() {
  // Within a kernel, each byte crosses at most once in each direction.
  const auto moved = [&](double asked) {
    const double touched = std::min(asked, size);
    return touched > cached_bytes ? touched : std::min(touched, size - seen);
  };
  const double bytes = moved(read) + moved(written);
  seen = std::min(size, seen + std::max(read, written));
  read = written = 0;
  return bytes;
}

}  // namespace kstudy::emulator
