#include "emulator/counters/reuse.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_map>
#include <utility>

namespace kstudy::emulator {
namespace {

constexpr unsigned followed_bits = 8;  // one line in 256

bool is_followed(std::uintptr_t line) {
  line *= 0x9e3779b97f4a7c15;
  return (line ^ line >> 32) * 0x9e3779b97f4a7c15 >> (64 - followed_bits) == 0;
}

struct Sector {
  std::uint64_t block = 0;  // the last to visit it
  std::uint32_t used = 0;   // a bit for each byte
  double distance = 0;      // the longest between two visits of its line, since then
};

}  // namespace

double Reuse::share(const figures::Chance& event, double drift) const {
  double events = first_visits - used_sectors;
  for (const double distance : distances) events += event(distance + drift);
  return events / std::max(first_visits + distances.size() - used_sectors, 1.0);
}

void Survey::add(const Visit& visit) {
  if (is_followed(visit.address / line_bytes)) visits_.push_back(visit);
}

void Survey::finish() {
  std::ranges::stable_sort(visits_, {}, [](const Visit& visit) {
    return std::pair(visit.visitor.round, visit.visitor.request);
  });
  std::vector<std::uintptr_t> recent;  // lines, the latest last
  std::unordered_map<std::uintptr_t, std::array<Sector, line_bytes / sector_bytes>> lines;
  for (const auto& [visitor, address, bytes, reuse] : visits_) {
    const std::uintptr_t line = address / line_bytes;
    const auto [entry, is_new] = lines.try_emplace(line);
    if (!is_new) {
      const auto place = std::find(recent.rbegin(), recent.rend(), line);
      const double distance =
          ((place - recent.rbegin()) << followed_bits) * line_bytes / figures::l2_bytes;
      for (Sector& sector : entry->second) sector.distance = std::max(sector.distance, distance);
      recent.erase(place.base() - 1);
    }
    recent.push_back(line);

    Sector& sector = entry->second[address % line_bytes / sector_bytes];
    if (sector.used == 0) {
      ++reuse->first_visits;
    } else if (sector.block != visitor.block) {
      reuse->distances.push_back(sector.distance);
    }
    const std::uint32_t used = bytes_in_sector(address, bytes);
    reuse->used_sectors += std::popcount(used & ~sector.used) / double{sector_bytes};
    sector = {visitor.block, sector.used | used};
  }
}

}  // namespace kstudy::emulator
