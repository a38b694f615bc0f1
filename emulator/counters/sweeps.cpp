#include "emulator/counters/sweeps.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "emulator/counters/device_figures.hpp"

namespace kstudy::emulator {
namespace {

constexpr double cached_lines = figures::l2_bytes / line_bytes;

// By the two halves, since a request at the end of one sweep spans the whole buffer.
double span_of(std::span<const LaneAddress> lanes) {
  const auto of_half = [](std::span<const LaneAddress> half) {
    const auto [first, last] = std::ranges::minmax(half, {}, &LaneAddress::address);
    return static_cast<double>(last.address - first.address);
  };
  return 2 *
         std::min(of_half(lanes.first(lanes.size() / 2)), of_half(lanes.last(lanes.size() / 2)));
}

// The share of a buffer's lines that a sweep touches, if it goes on as in these.
// The widest gaps are jumps to another sweep.
double density_of(std::vector<std::uintptr_t> lines) {
  std::ranges::sort(lines);
  lines.erase(std::ranges::unique(lines).begin(), lines.end());
  if (lines.size() < 4) return 0;
  std::vector<double> gaps;
  for (std::size_t i = 1; i < lines.size(); ++i) gaps.push_back(lines[i] - lines[i - 1]);
  std::ranges::sort(gaps);
  gaps.resize(gaps.size() * 7 / 8);
  return gaps.size() / std::reduce(gaps.begin(), gaps.end());
}

}  // namespace

double memory_bytes_of(double lines, double sectors) {
  return std::max(sectors * sector_bytes, lines * figures::least_bytes_a_line);
}

// `bytes` is what the visit would cost the memory.
void Sweeps::visit(std::uintptr_t number, std::uint32_t used, double bytes, const Asker& asker) {
  const double waste = bytes - std::popcount(used);
  const auto [entry, is_new] = sectors_.try_emplace(
      number, Sector{asker.resident_share == 1 ? asker.progress : 0, asker.weight, waste});
  Sector& sector = entry->second;
  if (!is_new) {
    const double own_lines =
        std::min(std::abs(asker.progress - sector.progress), asker.lines_a_block);
    const double blocks_apart =
        std::max(asker.block, sector.block) - std::min(asker.block, sector.block);
    const double between =
        std::max(own_lines * asker.resident_blocks, blocks_apart * asker.lines_a_block) /
        cached_lines;
    const double lost =
        (asker.stores ? figures::late_store_is_lost : figures::load_is_lost)(between);
    const Losses late{waste * lost, figures::store_is_filled(between)};
    (blocks_apart == 0 ? certain_ : by_neighbours_).add(late, asker.weight * asker.past_l1);
    if (asker.stores && blocks_apart > 1) certain_.add({figures::least_bytes_a_line}, asker.weight);
    if (blocks_apart != 0) {
      ++from_a_neighbour_;
      left_to_neighbours_.add({waste, 1}, asker.weight);
    }
  }
  sector.block = asker.block;
  sector.progress = asker.progress;
  sector.used |= used;
}

void Sweeps::end_stretch() {
  struct Sweep {
    std::vector<std::uintptr_t> lines;
    double weight = 0;
  };
  std::map<double, Sweep> sweeps;
  for (const auto& [number, sector] : sectors_) {
    if (sector.used == UINT32_MAX) continue;
    sweeps[sector.sweep].lines.push_back(number * sector_bytes / line_bytes);
    sweeps[sector.sweep].weight += sector.weight;
    unfinished_.add({sector.waste, 1}, sector.weight);
  }
  for (auto& [when, sweep] : sweeps)
    densities_ += sweep.weight * density_of(std::move(sweep.lines));
  neighbours_go_on_ |= from_a_neighbour_ > sectors_.size() / 4.0;
  sectors_.clear();
  asked_ = from_a_neighbour_ = 0;
}

void Sweeps::add(std::span<const LaneAddress> lanes, const GlobalCost& cost, const Asker& asker) {
  bursts_ += asker.bursts;
  resident_share_ = asker.resident_share;
  if (cost.partial_sectors == 0) return;
  stores_ |= asker.stores;
  visits_ += cost.partial_sectors * asker.weight;
  if (std::exchange(stretch_, asker.stretch) != asker.stretch) end_stretch();
  asked_ += cost.sectors;
  if (asked_ > 2 * cached_lines) return;
  followed_visits_ += cost.partial_sectors * asker.weight;
  if (cost.lines >= 8) {
    ++wide_requests_;
    spanned_ += span_of(lanes);
  }

  // A sector that is stored in part must be fetched too.
  const double bytes = std::min(memory_bytes_of(cost.lines, cost.sectors) / cost.partial_sectors,
                                figures::least_bytes_a_line) *
                       (asker.stores ? 2 : 1);
  const std::span addresses(cost.sorted);
  std::uint32_t used = 0;
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    const std::uintptr_t sector = addresses[i] / sector_bytes;
    used |= bytes_in_sector(addresses[i], asker.bytes);
    if (i + 1 < addresses.size() && addresses[i + 1] / sector_bytes == sector) continue;
    if (used != UINT32_MAX) visit(sector, used, bytes, asker);
    used = 0;
  }
}

// Compute units differ in their pace, so blocks come to be some bursts of loads apart. Those of
// one round use their share of the buffer, and parts of the lines around it.
double Sweeps::drift(double buffer_bytes) const {
  if (stores_ || neighbours_go_on_ || bursts_ <= 1) return 0;
  const double bytes_a_burst = buffer_bytes * std::min(3 * resident_share_, 1.0) / bursts_;
  return bytes_a_burst * std::min(figures::drift_a_burst * (bursts_ - 1), figures::longest_drift);
}

Competition Sweeps::end_kernel(double buffer_bytes) {
  end_stretch();
  const bool is_at_random = spanned_ > wide_requests_ * buffer_bytes / 2;
  const double density = is_at_random ? 1 : densities_ / std::max(unfinished_.fills, 1.0);
  const double swept = neighbours_go_on_ ? 0 : buffer_bytes * density;
  if (at_stake().bytes * scale() <= buffer_bytes) return {0, swept};
  return {buffer_bytes, swept, drift(buffer_bytes)};
}

Losses Sweeps::losses(const Competition& all) const {
  const figures::Chance is_lost = stores_ ? figures::swept_store_is_lost : figures::load_is_lost;
  const double drift = stores_ ? 0 : all.drift / figures::l2_bytes;
  Losses sampled = certain_;
  if (reuse.is_known()) {
    sampled.bytes += at_stake().bytes * reuse.share(is_lost, drift);
    sampled.fills += at_stake().fills * reuse.share(figures::store_is_filled, drift);
  } else {
    const double between = neighbours_go_on_ ? 0 : all.swept / figures::l2_bytes + drift;
    sampled.add(by_neighbours_, 1);
    sampled.bytes += unfinished_.bytes * is_lost(between);
    sampled.fills += unfinished_.fills * figures::store_is_filled(between);
  }
  // The cache fetches a sector that only a distant block finishes, even if it then keeps it.
  if (stores_ && !neighbours_go_on_)
    sampled.bytes += unfinished_.fills * figures::least_bytes_a_line;
  return {sampled.bytes * scale(), stores_ ? sampled.fills * scale() : 0};
}

}  // namespace kstudy::emulator
