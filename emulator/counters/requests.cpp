#include "emulator/counters/requests.hpp"

#include <algorithm>
#include <array>

namespace kstudy::emulator {
namespace {

constexpr unsigned banks = 32;
constexpr unsigned bank_bytes = 4;

bool takes_one_pass(std::span<const LaneAddress> lanes) {
  std::array<std::uintptr_t, banks> words;
  std::uint32_t used = 0;
  for (const LaneAddress& lane : lanes) {
    const std::uintptr_t word = lane.address / bank_bytes;
    if ((used >> word % banks & 1) != 0 && words[word % banks] != word) return false;
    used |= 1U << word % banks;
    words[word % banks] = word;
  }
  return true;
}

// Lanes that want the same word share a pass. An access wider than a word starts on a multiple of
// its width, so its first bank speaks for the rest.
unsigned bank_passes(std::span<const LaneAddress> lanes) {
  if (takes_one_pass(lanes)) return 1;  // the usual case, which needs no sorting
  std::array<unsigned, banks> words_wanted{};
  std::uintptr_t last_word = UINTPTR_MAX;
  for (const std::uintptr_t address : SortedAddresses(lanes)) {
    const std::uintptr_t word = address / bank_bytes;
    if (word != last_word) ++words_wanted[word % banks];
    last_word = word;
  }
  return std::ranges::max(words_wanted);
}

}  // namespace

SortedAddresses::SortedAddresses(std::span<const LaneAddress> lanes) : count_(lanes.size()) {
  const std::span addresses(addresses_.data(), count_);
  std::ranges::transform(lanes, addresses.begin(), &LaneAddress::address);
  if (!std::ranges::is_sorted(addresses)) std::ranges::sort(addresses);
}

GlobalCost global_cost(std::span<const LaneAddress> lanes, unsigned bytes) {
  GlobalCost cost{SortedAddresses(lanes)};
  unsigned repeats = 0;
  unsigned in_sector = 0;
  unsigned full_sectors = 0;
  std::uintptr_t last = UINTPTR_MAX;
  for (const std::uintptr_t address : cost.sorted) {
    repeats = address == last ? repeats + 1 : 1;
    cost.most_repeats = std::max(cost.most_repeats, repeats);
    if (address == last) continue;
    ++cost.addresses;
    if (address / line_bytes != last / line_bytes) ++cost.lines;
    if (address >> sector_shift != last >> sector_shift) {
      ++cost.sectors;
      in_sector = 0;
    }
    in_sector += bytes;
    if (in_sector == sector_bytes) ++full_sectors;
    last = address;
  }
  cost.ideal_sectors = (cost.addresses * bytes + sector_bytes - 1) / sector_bytes;
  cost.partial_sectors = cost.sectors - full_sectors;
  return cost;
}

// The banks serve 128 bytes at a time: 32 lanes of 4 bytes or less, 16 of 8, or 8 of 16.
SharedCost shared_cost(std::span<const LaneAddress> lanes, unsigned bytes) {
  const unsigned lanes_at_a_time = banks * bank_bytes / std::max(bytes, bank_bytes);
  SharedCost cost;
  while (!lanes.empty()) {
    const auto end = std::ranges::find_if(lanes, [&](const LaneAddress& other) {
      return other.lane / lanes_at_a_time != lanes[0].lane / lanes_at_a_time;
    });
    const unsigned passes = bank_passes({lanes.begin(), end});
    cost.passes += passes;
    cost.conflicts += passes - 1;
    cost.worst = std::max(cost.worst, passes);
    lanes = {end, lanes.end()};
  }
  return cost;
}

}  // namespace kstudy::emulator
