// The part of KernelTally that counts accesses to each kind of memory.
#include <algorithm>
#include <cmath>

#include "emulator/code/addresses.hpp"
#include "emulator/counters/kernel_tally.hpp"

namespace kstudy::emulator {
namespace {

void count_traffic(Traffic& traffic, const GlobalCost& cost, std::uint64_t times) {
  traffic += {times, cost.sectors * times, cost.ideal_sectors * times};
}

double l2_write_time(const GlobalCost& cost) {
  const unsigned masks = std::min(cost.partial_sectors, cost.lines);
  return cost.sectors * figures::l2_sector_write + masks * figures::l2_partial_write;
}

// A compiler knows how shared arrays are aligned, so it makes one access of each thread's 16 bytes.
bool joins_the_last(Timeline& timeline, const Request& request,
                    std::span<const LaneAddress> lanes) {
  const std::uintptr_t first = lanes.front().address;
  const auto is_alike = [&](const LaneAddress& lane) { return lane.address % 16 == first % 16; };
  if (request.use == Use::update || request.manner != Manner::plain || request.bytes < 4 ||
      !std::ranges::all_of(lanes, is_alike)) {
    return false;
  }
  std::uintptr_t& end = timeline.shared_ends[request.use == Use::write ? 1 : 0];
  const bool joins = first % 16 != 0 && first == end;
  if (joins || first % 16 == 0) end = first + request.bytes;
  return joins;
}

}  // namespace

void KernelTally::count_access(const WaveTally& wave, const AddressedRequest& access) {
  const Request& request = access.request;
  if (access.space == Space::local) return count_local(wave, access);
  std::array<LaneAddress, most_lanes> storage;
  std::size_t count = 0;
  for (const unsigned lane : EachLane(request.lanes)) {
    storage[count++] = {lane, access.addresses[lane]};
  }
  const Addresses lanes(storage.data(), count);
  if (access.space == Space::constant || access.space == Space::read_only) {
    const double copied = compiled().copied_bytes;
    if (copied != 0 && !std::exchange(wave.timeline.has_copied_argument, true)) {
      places[request.place].buffer = &local_;
      charge(wave, request.place, Limit::l2_cache,
             copied * count / sector_bytes * figures::l2_sector_write);
    }
    const unsigned addresses = global_cost(lanes, request.bytes).addresses;
    if (addresses == 1) return;
    return charge(wave, request.place, Limit::constant_reads, addresses * figures::constant_read);
  }

  PlaceTally& place = places[request.place];
  count_lanes(request.place, count, wave.parts());
  if (request.use == Use::update) place.counts.atomics += count * wave.parts();
  if (access.space == Space::shared) return count_shared(wave, request, lanes);
  const Activity activity = request.use == Use::read ? Activity::loads : Activity::stores;
  if (activity > wave.block.activity) {
    wave.block.activity = activity;
    blocks_that_reach_[static_cast<std::size_t>(activity)] += wave.block.weight;
  }
  if (std::exchange(place.buffer, access.buffer) != access.buffer) buffers_.insert(access.buffer);
  request.use == Use::read ? count_load(wave, access, lanes) : count_write(wave, access, lanes);
}

// An array stays in registers unless it is indexed by a variable. Then it lies in the caches, if
// that of all resident threads fits there. A line holds one word of each lane, so lanes that differ
// in their index do not coalesce.
void KernelTally::count_local(const WaveTally& wave, const AddressedRequest& access) {
  const Request& request = access.request;
  const unsigned first = first_lane(request.lanes);
  const std::uint32_t array = object_at(access.addresses[first]);
  const double array_bytes = kernel->locals[array].bytes;
  if (array_bytes <= 16 || (compiled().has_known_address && !is_in_local_memory_[array]))
    return wave.timeline.access_local(request.offsets[first], 0);

  std::array<LaneAddress, most_lanes> storage;
  std::size_t count = 0;
  for (const unsigned lane : EachLane(request.lanes)) {
    const std::uintptr_t word = static_cast<std::uint32_t>(access.addresses[lane]) / 4;
    storage[count++] = {lane, word * line_bytes + lane % 32 * 4};
  }
  const GlobalCost cost = global_cost({storage.data(), count}, 4);
  // A compiler often finds a way for a small one.
  if (array_bytes <= 64 && cost.lines == 1 && !is_in_local_memory_[array])
    return wave.timeline.access_local(request.offsets[first], 0);
  is_in_local_memory_[array] = true;
  wave.timeline.wait_for_operands();

  const double resident = array_bytes * occupancy.block_threads * occupancy.resident_blocks();
  const bool misses_l1 = resident > figures::l1_bytes * occupancy.compute_units;
  const double words = std::max(request.bytes / 4, 1U);
  PlaceTally& place = places[request.place];
  place.buffer = &local_;
  charge(wave, request.place, Limit::banks, words * cost.lines * figures::pass);
  if (request.use == Use::write) {
    charge(wave, request.place, Limit::l2_cache, words * l2_write_time(cost));
  } else if (misses_l1) {
    charge(wave, request.place, Limit::l2_cache, words * cost.sectors * figures::l2_sector_read);
  }
  if (misses_l1) {  // all L1 caches together are larger than the L2 cache
    const double bytes = words * cost.sectors * sector_bytes * wave.weight();
    local_.read += bytes;
    place.blame[Limit::memory] += bytes;
  }
  wave.timeline.access_local(request.offsets[first],
                             misses_l1 ? figures::memory_latency : figures::l1_latency);
}

void KernelTally::count_shared(const WaveTally& wave, const Request& request, Addresses lanes) {
  Counts& counts = places[request.place].counts;
  const SharedCost cost = shared_cost(lanes, request.bytes);
  counts.shared_requests += wave.parts();
  counts.bank_conflicts += cost.conflicts * wave.parts();
  counts.worst_bank_conflict = std::max<std::uint64_t>(counts.worst_bank_conflict, cost.worst);
  const bool joins = compiled().has_known_step && joins_the_last(wave.timeline, request, lanes);
  if (!joins) charge(wave, request.place, Limit::banks, cost.passes * figures::pass);
  if (request.use == Use::write) return;
  add_step(wave, request.place, figures::shared_latency + cost.conflicts * figures::pass);
  if (request.use == Use::read) return;

  const auto operation = Atomic(running_->extra);
  const bool is_native = operation < Atomic::float_add && request.bytes == 4;
  const GlobalCost updates = global_cost(lanes, request.bytes);
  // The compiler combines a wave's integers first, where they all go to one address.
  const unsigned repeats =
      operation == Atomic::add && updates.addresses == 1 ? 1 : updates.most_repeats;
  charge(wave, request.place, Limit::banks,
         repeats * (is_native ? figures::pass : figures::shared_swap));
  if (is_native && !compiled().swaps_in_a_sum) return;
  // A loop in the source takes twice as long as the compiler's own.
  const double swaps =
      updates.most_repeats * figures::shared_swap_latency * (compiled().swaps_in_a_sum ? 2 : 1);
  wave.block.swaps[lanes.front().address] += swaps * wave.timeline.loop_weight;
  places[request.place].blame[Limit::serial_steps] += swaps * wave.weight();
}

// Takes a request through the L1 cache, and tells its buffer what goes on from there.
L1Cache::Misses KernelTally::pass_caches(const WaveTally& wave, const AddressedRequest& access,
                                         const GlobalCost& cost, Addresses lanes) {
  const Request& request = access.request;
  const bool stores = request.use != Use::read;
  const double resident = occupancy.resident_blocks();
  const Timeline::Burst burst = wave.timeline.ask_for(
      cost.lines, lanes.front().address / line_bytes, stores, !kernel->has_restrict);
  const double progress = occupancy.block_waves() * burst.lines_before;
  const L1Cache::Asker asker{wave.block.serial,
                             static_cast<unsigned>(&wave.timeline - wave.block.waves.data()),
                             progress * std::ceil(resident / occupancy.compute_units)};
  L1Cache::Misses misses{1.0 * cost.lines, 1.0 * cost.sectors, cost.lines, cost.sectors, true};
  if (stores || request.manner != Manner::plain) {
    l1_.bypass(cost.sorted, asker);
  } else {
    misses = l1_.read(lanes, asker);
  }
  access.buffer->used[stores ? 1 : 0] += cost.addresses * request.bytes * wave.weight();
  access.buffer->sweeps.add(
      lanes, cost,
      {.stretch = wave.block.number - wave.block.serial,
       .block = wave.block.serial,
       .progress = progress,
       .lines_a_block = l1_.lines_a_block(),
       .resident_blocks = resident,
       .resident_share = resident / occupancy.blocks,
       .bursts = burst.is_new ? wave.weight() / occupancy.blocks / occupancy.block_waves() : 0,
       .weight = wave.weight(),
       .past_l1 = misses.sectors / cost.sectors,
       .bytes = request.bytes,
       .stores = stores});
  return misses;
}

void KernelTally::count_load(const WaveTally& wave, const AddressedRequest& access,
                             Addresses lanes) {
  const Request& request = access.request;
  PlaceTally& place = places[request.place];
  const GlobalCost cost = global_cost(lanes, request.bytes);
  count_traffic(place.counts.loads, cost, wave.parts());
  // The L1 cache has the banks of shared memory.
  const double passes = std::max<double>(cost.lines / figures::lines_in_a_pass,
                                         shared_cost(lanes, request.bytes).passes);
  charge(wave, request.place, Limit::banks, passes * figures::pass);

  const L1Cache::Misses misses = pass_caches(wave, access, cost, lanes);
  const double transfer =
      std::max(misses.lines * figures::l2_line_read, misses.sectors * figures::l2_sector_read);
  charge(wave, request.place, Limit::l2_cache, transfer);
  const double bytes = misses.sectors * sector_bytes * wave.weight();
  if (access.space == Space::pinned) {
    host_bytes_[0] += bytes;
    place.blame[Limit::host_link] += bytes;
  } else {
    access.buffer->read += memory_bytes_of(misses.new_lines, misses.new_sectors) * wave.weight();
    place.blame[Limit::memory] += bytes;
  }

  // Before a block's first barrier, the wait for its slowest wave is part of its overhead.
  const bool has_company = misses.lines > 1 || wave.timeline.is_on_a_trip() ||
                           wave.block.lifetime > figures::block_overhead;
  const bool is_a_message = request.manner != Manner::plain && access.buffer->written > 0;
  const bool is_in_l2 = !misses.may_reach_memory || is_a_message || access.buffer->is_cached();
  const double latency =
      is_in_l2 ? std::lerp(figures::l1_latency, figures::l2_latency, std::min(misses.lines, 1.0))
      : has_company ? figures::slowest_memory_latency
                    : figures::memory_latency;
  last_stored_sector_ = 0;
  wave.timeline.swapping.load(lanes.front().address);
  bytes_in_trips_ += bytes;
  if (wave.timeline.load(request.bytes, latency + passes * figures::pass + transfer,
                         !kernel->has_restrict)) {
    trips_ += wave.weight();
    place.blame[Limit::load_latency] += latency * wave.weight();
    demand_.load_waits += latency * wave.weight() / occupancy.block_waves();
  } else if (latency < figures::l2_latency) {
    place.blame[Limit::serial_steps] += latency * wave.weight();
  }
}

void KernelTally::count_write(const WaveTally& wave, const AddressedRequest& access,
                              Addresses lanes) {
  const Request& request = access.request;
  PlaceTally& place = places[request.place];
  const GlobalCost cost = global_cost(lanes, request.bytes);
  pass_caches(wave, access, cost, lanes);
  charge(wave, request.place, Limit::banks, cost.lines * figures::pass);
  // Words that are stored at once into the same few sectors leave the compute unit in pairs.
  const auto sector_of = [](const LaneAddress& lane) { return lane.address / sector_bytes; };
  const std::uintptr_t last = std::exchange(last_stored_sector_, sector_of(lanes.front()));
  const bool merges =
      request.bytes >= 4 && cost.sectors < 32 && std::ranges::count(lanes, last, sector_of) != 0;
  charge(wave, request.place, Limit::l2_cache, l2_write_time(cost) / (merges ? 2 : 1));
  const double bytes = cost.sectors * sector_bytes * wave.weight();
  const bool to_host = access.space == Space::pinned;
  (to_host ? host_bytes_[1] : access.buffer->written) += bytes;
  place.blame[to_host ? Limit::host_link : Limit::memory] += bytes;
  wave.timeline.store();
  if (request.use == Use::write) return count_traffic(place.counts.stores, cost, wave.parts());
  add_step(wave, request.place, figures::l2_latency);
  place.blame[Limit::atomics] +=
      atomics_.add({Atomic(running_->extra), request.bytes, request.sees_result,
                    compiled().swaps_in_a_sum, compiled().has_one_address},
                   lanes, cost, {wave.block.number, wave.block.weight, wave.timeline.loop_weight},
                   wave.timeline);
}

}  // namespace kstudy::emulator
