#include "harness/backends/cpu/count/counters.hpp"

#include <algorithm>
#include <bitset>
#include <cstring>
#include <map>
#include <unordered_map>
#include <utility>

#include "harness/backends/cpu/check/source_lines.hpp"
#include "harness/backends/cpu/count/requests.hpp"
#include "harness/backends/cpu/run/fibers.hpp"

namespace kstudy::emulator {
namespace {

constexpr std::size_t sectors_per_set = 4096;

struct Tally {
  Counters launch{};
  std::vector<Counts> by_site{};
  // Of the running kernel.
  KernelTotals kernel{};
  std::array<Stalls, max_block_threads / 32> stalls{};
  std::array<std::unordered_map<std::uintptr_t, std::bitset<sectors_per_set>>, 2> touched{};
};

Tally tally;

Counts& counts_at(std::uint32_t site) {
  if (tally.by_site.size() <= site) tally.by_site.resize(site + 1);
  return tally.by_site[site];
}

void count_lanes(Counts& counts, std::size_t active) {
  counts.active_lanes += active;
  counts.idle_lanes += wave_size - active;
}

void count_device_sectors(std::span<const LaneAddress> lanes, bool written) {
  std::uintptr_t last = 0;
  for (const LaneAddress& lane : lanes) {
    const std::uintptr_t sector = lane.address >> sector_shift;
    if (sector == std::exchange(last, sector)) continue;
    auto seen = tally.touched[written ? 1 : 0][sector / sectors_per_set][sector % sectors_per_set];
    if (!seen) ++tally.kernel.device_sectors;
    seen = true;
  }
}

void count_shared(const LoggedAccess& access, std::span<const LaneAddress> lanes, unsigned bytes,
                  Stalls& stalls) {
  Counts& counts = counts_at(access.site);
  const SharedCost cost = shared_cost(lanes, bytes);
  ++counts.shared_requests;
  counts.bank_conflicts += cost.conflicts;
  counts.worst_bank_conflict = std::max<std::uint64_t>(counts.worst_bank_conflict, cost.worst);
  tally.kernel.passes += cost.passes;
  if (access.use == Use::read) ++stalls.exchanges;
  if (access.use == Use::atomic) tally.kernel.passes += global_cost(lanes, bytes).most_repeats;
}

void count_global(const LoggedAccess& access, std::span<const LaneAddress> lanes, unsigned bytes,
                  Stalls& stalls) {
  const GlobalCost cost = global_cost(lanes, bytes);
  const bool load = access.use == Use::read;
  KernelTotals& kernel = tally.kernel;
  kernel.passes += cost.lines;
  kernel.sectors += cost.sectors;
  if (access.space == Space::pinned) {
    (load ? kernel.uploaded_sectors : kernel.downloaded_sectors) += cost.sectors;
  } else {
    count_device_sectors(lanes, !load);
  }
  if (access.use == Use::atomic) {
    kernel.atomic_passes += std::uint64_t{cost.most_repeats} * cost.sectors;
    return;
  }
  Traffic& traffic = load ? counts_at(access.site).loads : counts_at(access.site).stores;
  ++traffic.requests;
  traffic.sectors += cost.sectors;
  traffic.ideal_sectors += cost.ideal_sectors;
  if (load) {
    if (stalls.loads_in_flight++ % most_loads_in_flight == 0) ++stalls.memory_trips;
  } else {
    kernel.partial_sectors += cost.partial_sectors;
    stalls.loads_in_flight = 0;  // a later load may alias this store, so it waits
  }
}

void add(Traffic& sum, const Traffic& part) {
  sum.requests += part.requests;
  sum.sectors += part.sectors;
  sum.ideal_sectors += part.ideal_sectors;
}

void add(Counts& sum, const Counts& part) {
  add(sum.loads, part.loads);
  add(sum.stores, part.stores);
  sum.shared_requests += part.shared_requests;
  sum.bank_conflicts += part.bank_conflicts;
  sum.worst_bank_conflict = std::max(sum.worst_bank_conflict, part.worst_bank_conflict);
  sum.barriers += part.barriers;
  sum.shuffles += part.shuffles;
  sum.atomics += part.atomics;
  sum.active_lanes += part.active_lanes;
  sum.idle_lanes += part.idle_lanes;
}

}  // namespace

void log_access(GpuThread& thread, const CodeSite& site, LoggedAccess access) {
  access.site = site.number;
  *thread.trail.write++ = site.place | access_follows;
  std::memcpy(thread.trail.write, &access, sizeof access);
  thread.trail.write += access_words;
  if (thread.trail.write >= thread.trail.limit) suspend(thread, Wait::turn);
}

void count_request(const Wave& wave, Lanes together) {
  std::array<LoggedAccess, 64> accesses;
  std::uintptr_t alignment = 16;
  std::size_t longest = 0;
  for_each_lane(wave, together, [&](const GpuThread& thread) {
    LoggedAccess& access = accesses[lane_of(thread.number)];
    std::memcpy(static_cast<void*>(&access), thread.trail.read + 1, sizeof access);
    alignment |= access.address | access.bytes;
    longest = std::max(longest, access.bytes);
    if (access.use == Use::atomic) ++counts_at(access.site).atomics;
  });

  // A struct or a memcpy moves in the widest pieces that its size and addresses allow. Lanes that
  // differ in space or direction, as the two halves of a memcpy do, make separate requests.
  const unsigned bytes = 1U << std::countr_zero(alignment);
  for (std::size_t offset = 0; offset < longest; offset += bytes) {
    for (Lanes rest = together; rest != 0;) {
      const LoggedAccess& first = accesses[std::countr_zero(rest)];
      std::array<LaneAddress, 64> storage;
      std::size_t count = 0;
      for_each_lane(wave, rest, [&](const GpuThread& thread) {
        const unsigned lane = lane_of(thread.number);
        const LoggedAccess& access = accesses[lane];
        if (access.space != first.space || access.use != first.use) return;
        rest &= ~lane_bit(lane);
        if (offset < access.bytes) storage[count++] = {lane, access.address + offset};
      });
      if (count == 0) continue;
      count_lanes(counts_at(first.site), count);
      (first.space == Space::shared ? count_shared : count_global)(
          first, {storage.data(), count}, bytes, tally.stalls[wave.number]);
    }
  }
}

void count_call(const Wave& wave, Lanes together, Wait wait) {
  const Call& call = wave.lanes[std::countr_zero(together)].call;
  if (wait == Wait::barrier) ++counts_at(call.site->number).barriers;
  if (wait != Wait::shuffle) return;
  const unsigned words = (call.bytes + 3) / 4;  // a GPU shuffles 32 bits at a time
  Counts& counts = counts_at(call.site->number);
  counts.shuffles += words;
  for (unsigned word = 0; word < words; ++word) count_lanes(counts, std::popcount(together));
  tally.kernel.passes += words;
  ++tally.stalls[wave.number].exchanges;
  tally.stalls[wave.number].loads_in_flight = 0;
}

void count_steps(std::uint64_t steps) { tally.kernel.steps += steps; }

void count_phase_end() {
  double slowest = 0;
  for (Stalls& stalls : std::span(tally.stalls.data(), block.wave_count)) {
    slowest = std::max(slowest, phase_cycles(std::exchange(stalls, {})));
  }
  tally.kernel.block_cycles += slowest;
}

Work count_kernel_end(std::uint64_t blocks, std::size_t shared_bytes) {
  ++tally.launch.launches;
  tally.launch.threads += blocks * block.thread_count;
  tally.touched = {};
  return kernel_work(std::exchange(tally.kernel, {}), blocks, block.wave_count,
                     std::max(resident_blocks(block.thread_count, shared_bytes), 1U));
}

void count_copy(std::uint64_t bytes) { tally.launch.bytes_copied += bytes; }

Counters take_counters() {
  Tally taken = std::exchange(tally, {});
  std::map<std::pair<std::string, int>, LineCounts> lines;
  for (std::uint32_t site = 0; site < taken.by_site.size(); ++site) {
    const Counts& counts = taken.by_site[site];
    if (counts.active_lanes == 0 && counts.barriers == 0) continue;
    SourceLine source = source_of(site_numbered(site));
    LineCounts& line = lines[{source.file, source.line}];
    line.source = std::move(source);
    add(line.counts, counts);
    add(taken.launch.total, counts);
  }
  for (auto& [key, line] : lines) taken.launch.lines.push_back(std::move(line));
  return std::move(taken.launch);
}

}  // namespace kstudy::emulator
