#include "emulator/counters/caches.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "emulator/counters/device_figures.hpp"

namespace kstudy::emulator {

L1Cache::Line& L1Cache::line_of(std::uintptr_t address, const Asker& asker) {
  const std::uintptr_t number = address / line_bytes;
  Line& line = lines_[number * 0x9e3779b97f4a7c15 >> (64 - index_bits)];
  if (line.last.block != asker.block || line.number != number) {
    if (std::exchange(block_, asker.block) != asker.block) lines_of_block_ = 0;
    most_lines_ = std::max(most_lines_, ++lines_of_block_);
    line = {asker, number, asker.wave};
  }
  ++lines_asked_;
  if (line.first_wave == asker.wave) ++asked_by_first_waves_;
  return line;
}

L1Cache::Misses L1Cache::read(std::span<const LaneAddress> lanes, const Asker& asker) {
  Misses misses;
  while (!lanes.empty()) {
    Line& line = line_of(lanes.front().address, asker);
    unsigned wanted = 0;
    for (; !lanes.empty() && lanes.front().address / line_bytes == line.number;
         lanes = lanes.subspan(1))
      wanted |= 1U << (lanes.front().address % line_bytes / sector_bytes);
    // Waves that run in turn here would share a line at once on a GPU.
    const double asked = line.last.wave == asker.wave ? asker.progress - line.last.progress : 0;
    const double between = asked * asked_by_first_waves_ / lines_asked_;
    const double evicted = figures::l1_line_is_lost(between * line_bytes / figures::l1_bytes);
    const unsigned fresh = wanted & ~line.sectors;
    const unsigned partners = (line.sectors & 0b0101) << 1 | (line.sectors & 0b1010) >> 1;
    misses.lines += fresh != 0 ? 1 : evicted;
    misses.sectors += std::popcount(fresh) + evicted * std::popcount(wanted & line.sectors);
    misses.new_lines += fresh != 0 ? 1 : 0;
    misses.new_sectors += std::popcount(fresh);
    misses.may_reach_memory |= (fresh & ~partners) != 0;
    line.sectors |= wanted;
    line.last = asker;
  }
  return misses;
}

void L1Cache::bypass(const SortedAddresses& addresses, const Asker& asker) {
  std::uintptr_t last = 0;
  for (const std::uintptr_t address : addresses) {
    if (address / line_bytes != last) last = line_of(address, asker).number;
  }
}

// Blocks that run together ask for a sector at much the same time, so a few readings prove nothing.
bool BufferTraffic::is_cached() const {
  constexpr double readings = 12;
  return seen + written + read / readings >= size && size <= figures::l2_bytes;
}

MemoryTraffic BufferTraffic::end_kernel(const Competition& competition) {
  // Unless it is lost between sweeps, each byte crosses at most once in each direction.
  const auto moved = [&](double asked) {
    const double touched = std::min(asked, size);
    return touched > figures::l2_bytes ? touched : std::min(touched, size - seen);
  };
  const double competing = std::max(competition.bytes, size);
  Losses losses;
  losses.add(sweeps.losses(competition),
             repeats * std::max(1 - figures::l2_bytes / competing, 0.0));
  const MemoryTraffic traffic{moved(read) + moved(written) + losses.bytes, moved(written),
                              losses.fills};
  *this = {name, size, std::min(size, seen + std::max(read, written))};
  return traffic;
}

}  // namespace kstudy::emulator
