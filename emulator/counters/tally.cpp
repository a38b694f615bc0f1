#include "emulator/counters/tally.hpp"

#include <algorithm>
#include <utility>

#include "base/source_text.hpp"

namespace kstudy::emulator {

void Tally::begin_kernel(const std::vector<Place>& places, unsigned wave_size) {
  places_ = &places;
  wave_size_ = wave_size;
  by_place_.assign(places.size(), {});
}

void Tally::count_lanes(Counts& counts, unsigned active) const {
  counts.active_lanes += active;
  counts.idle_lanes += wave_size_ - active;
}

void Tally::count_request(const Request& request, const std::uint64_t* addresses, Space space,
                          Stalls& stalls) {
  std::array<LaneAddress, most_lanes> storage;
  std::size_t count = 0;
  for (const unsigned lane : EachLane(request.lanes)) storage[count++] = {lane, addresses[lane]};
  Counts& counts = by_place_[request.place];
  count_lanes(counts, count);
  if (request.use == Use::update) counts.atomics += count;
  if (space == Space::shared) return count_shared(request, {storage.data(), count}, stalls);
  count_global(request, {storage.data(), count}, space, stalls);
}

void Tally::count_shared(const Request& request, std::span<const LaneAddress> lanes,
                         Stalls& stalls) {
  Counts& counts = by_place_[request.place];
  const SharedCost cost = shared_cost(lanes, request.bytes);
  ++counts.shared_requests;
  counts.bank_conflicts += cost.conflicts;
  counts.worst_bank_conflict = std::max<std::uint64_t>(counts.worst_bank_conflict, cost.worst);
  kernel_.passes += cost.passes;
  if (request.use == Use::read) ++stalls.exchanges;
  if (request.use == Use::update) kernel_.passes += global_cost(lanes, request.bytes).most_repeats;
}

void Tally::count_global(const Request& request, std::span<const LaneAddress> lanes, Space space,
                         Stalls& stalls) {
  const GlobalCost cost = global_cost(lanes, request.bytes);
  const bool load = request.use == Use::read;
  kernel_.passes += cost.lines;
  kernel_.sectors += cost.sectors;
  if (space == Space::pinned) {
    (load ? kernel_.uploaded_sectors : kernel_.downloaded_sectors) += cost.sectors;
  } else {
    std::uintptr_t last = 0;
    for (const LaneAddress& lane : lanes) {
      const std::uintptr_t sector = lane.address >> sector_shift;
      if (sector == std::exchange(last, sector)) continue;
      auto seen = touched_[load ? 0 : 1][sector / sectors_per_set][sector % sectors_per_set];
      if (!seen) ++kernel_.device_sectors;
      seen = true;
    }
  }
  if (request.use == Use::update) {
    kernel_.atomic_passes += std::uint64_t{cost.most_repeats} * cost.sectors;
    return;
  }
  Traffic& traffic = load ? by_place_[request.place].loads : by_place_[request.place].stores;
  traffic += {1, cost.sectors, cost.ideal_sectors};
  if (load) {
    if (stalls.loads_in_flight++ % most_loads_in_flight == 0) ++stalls.memory_trips;
  } else {
    kernel_.partial_sectors += cost.partial_sectors;
    stalls.loads_in_flight = 0;  // a later load may alias this store, so it waits
  }
}

void Tally::count_shuffle(std::uint16_t place, Lanes lanes, unsigned bytes, Stalls& stalls) {
  const unsigned words = (bytes + 3) / 4;  // a GPU shuffles 32 bits at a time
  by_place_[place].shuffles += words;
  for (unsigned word = 0; word < words; ++word) count_lanes(by_place_[place], std::popcount(lanes));
  kernel_.passes += words;
  ++stalls.exchanges;
  stalls.loads_in_flight = 0;
}

Work Tally::end_kernel(std::uint64_t blocks, unsigned block_threads, unsigned resident_blocks) {
  for (std::size_t i = 0; i < by_place_.size(); ++i) {
    if (by_place_[i].active_lanes == 0 && by_place_[i].barriers == 0) continue;
    const Frame frame = (*places_)[i].empty() ? Frame{} : (*places_)[i].front();
    by_line_[{frame.file, frame.line}] += by_place_[i];
  }
  ++launch_.launches;
  launch_.threads += blocks * block_threads;
  touched_ = {};
  return kernel_work(std::exchange(kernel_, {}), blocks,
                     (block_threads + wave_size_ - 1) / wave_size_, std::max(resident_blocks, 1U));
}

Counters Tally::take() {
  Counters counters = std::exchange(launch_, {});
  for (const auto& [where, counts] : std::exchange(by_line_, {})) {
    const auto& [file, line] = where;
    counters.lines.push_back({{file, line, line_text(file, line)}, counts});
    counters.total += counts;
  }
  return counters;
}

}  // namespace kstudy::emulator
