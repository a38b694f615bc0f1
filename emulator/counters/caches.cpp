#include "emulator/counters/caches.hpp"

#include <algorithm>
#include <utility>

#include "emulator/counters/device_figures.hpp"

namespace kstudy::emulator {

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

void Sweeps::add(std::span<const LaneAddress> lanes, const GlobalCost& cost, const Asker& asker) {
  if (returns_soon_ || cost.partial_sectors < cost.sectors) return;
  const double room = figures::l2_bytes / line_bytes;
  if (std::exchange(stretch_, asker.stretch) != asker.stretch || asked_ > room) {
    sectors_.clear();
    asked_ = found_ = 0;
  }
  const Visit now{asker.wave, asker.sectors_so_far};
  for (const LaneAddress& lane : lanes) {
    const auto [entry, is_new] = sectors_.try_emplace(lane.address / sector_bytes, now);
    const Visit last = std::exchange(entry->second, now);
    if (is_new || last.sectors_so_far == now.sectors_so_far) continue;
    const double since = now.sectors_so_far - last.sectors_so_far;
    found_ += last.wave != now.wave || since * asker.resident_waves < 2 * room;
  }
  asked_ += cost.sectors;
  returns_soon_ = found_ > asked_ / 5;
  if (cost.lines < 2 || lanes.size() < 8) return;
  // By the two halves, since a request at the end of one sweep spans the whole buffer.
  const auto span_of = [](std::span<const LaneAddress> half) {
    const auto [first, last] = std::ranges::minmax(half, {}, &LaneAddress::address);
    return last.address - first.address + line_bytes;
  };
  const std::size_t half = lanes.size() / 2;
  ++requests_;
  touched_ += cost.lines * line_bytes;
  spanned_ += 2 * std::min(span_of(lanes.first(half)), span_of(lanes.last(half)));
}

bool Sweeps::outgrow_the_cache(double buffer_bytes) const {
  const bool is_at_random = spanned_ > requests_ * buffer_bytes / 2;
  const double share = is_at_random ? 1 : touched_ / std::max(spanned_, 1.0);  // of a sweep's lines
  return !returns_soon_ && buffer_bytes * share > figures::l2_bytes;
}

bool BufferTraffic::is_cached() const {
  return seen + written >= size && size <= figures::l2_bytes;
}

double BufferTraffic::end_kernel() {
  // Unless it is lost between sweeps, each byte crosses at most once in each direction.
  const auto moved = [&](double asked) {
    const double touched = std::min(asked, size);
    return touched > figures::l2_bytes ? touched : std::min(touched, size - seen);
  };
  const double bytes =
      sweeps.outgrow_the_cache(size) ? read + written + refills : moved(read) + moved(written);
  *this = {name, size, std::min(size, seen + std::max(read, written))};
  return bytes;
}

}  // namespace kstudy::emulator
