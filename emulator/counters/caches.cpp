#include "emulator/counters/caches.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "emulator/counters/device_figures.hpp"

namespace kstudy::emulator {
namespace {

constexpr double cached_lines = figures::l2_bytes / line_bytes;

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

double memory_bytes_of(unsigned lines, unsigned sectors) {
  return std::max<double>(sectors * sector_bytes, lines * figures::least_bytes_a_line);
}

void Sweeps::follow(std::span<const LaneAddress> lanes, const GlobalCost& cost,
                    const Asker& asker) {
  for (const LaneAddress& lane : lanes) {
    const auto [entry, is_new] = sectors_.try_emplace(lane.address / sector_bytes);
    Visit& visit = entry->second;
    const double between = std::abs(asker.progress - visit.progress) * asker.resident_waves;
    if (is_new) {
      unfinished_ += visit.weight = asker.weight;
    } else if (between > 2 * cached_lines) {
      late_ += asker.weight;
    } else if (visit.block != asker.block) {
      ++from_a_neighbour_;
    }
    visit.block = asker.block;
    visit.progress = asker.progress;
    visit.used |= ((1U << asker.bytes) - 1) << lane.address % sector_bytes;
    if (visit.used == UINT32_MAX) unfinished_ -= std::exchange(visit.weight, 0);
  }
  followed_ += cost.sectors * asker.weight;
  asked_ += cost.sectors;
  neighbours_go_on_ |= from_a_neighbour_ > sectors_.size() / 3.0;
}

void Sweeps::add(std::span<const LaneAddress> lanes, const GlobalCost& cost, const Asker& asker) {
  if (cost.partial_sectors < cost.sectors) return;
  // A sector that is stored in part must be fetched too.
  bytes_ += memory_bytes_of(cost.lines, cost.sectors) * (asker.stores ? 2 : 1) * asker.weight;
  stores_ |= asker.stores;
  if (std::exchange(stretch_, asker.stretch) != asker.stretch) {
    sectors_.clear();
    asked_ = from_a_neighbour_ = 0;
  }
  if (asked_ > cached_lines) return;
  follow(lanes, cost, asker);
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

double Sweeps::lost_bytes(double buffer_bytes) const {
  if (followed_ == 0) return 0;
  const bool is_at_random = spanned_ > requests_ * buffer_bytes / 2;
  const double share = is_at_random ? 1 : touched_ / std::max(spanned_, 1.0);  // of a sweep's lines
  const double sweep = buffer_bytes * share * (stores_ ? 2 : 1) / figures::l2_bytes;
  const double lost_in_a_sweep = neighbours_go_on_ ? 0 : std::clamp(sweep - 0.5, 0.0, 1.0);
  return bytes_ * (late_ + unfinished_ * lost_in_a_sweep) / followed_;
}

bool BufferTraffic::is_cached() const {
  return seen + written >= size && size <= figures::l2_bytes;
}

double BufferTraffic::end_kernel(double competing) {
  // Unless it is lost between sweeps, each byte crosses at most once in each direction.
  const auto moved = [&](double asked) {
    const double touched = std::min(asked, size);
    return touched > figures::l2_bytes ? touched : std::min(touched, size - seen);
  };
  const double least = moved(read) + moved(written);
  const double uncached = std::max(1 - figures::l2_bytes / std::max(size, competing), 0.0);
  const double bytes = least + std::max(sweeps.lost_bytes(size) * repeats - least, 0.0) * uncached;
  *this = {name, size, std::min(size, seen + std::max(read, written))};
  return bytes;
}

}  // namespace kstudy::emulator
