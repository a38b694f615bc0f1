#include "emulator/counters/kernel_tally.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "emulator/code/addresses.hpp"

namespace kstudy::emulator {
namespace {

std::uint64_t parts(const WaveTally& wave) { return std::llround(wave.weight() * count_parts); }

void count_lanes(Counts& counts, unsigned active, unsigned wave_size, std::uint64_t times) {
  counts.active_lanes += active * times;
  counts.idle_lanes += (wave_size - active) * times;
}

void count_traffic(Traffic& traffic, const GlobalCost& cost, std::uint64_t times) {
  traffic += {times, cost.sectors * times, cost.ideal_sectors * times};
}

double l2_write_time(const GlobalCost& cost) {
  const unsigned masks = std::min(cost.partial_sectors, cost.lines);
  return cost.sectors * figures::l2_sector_write + masks * figures::l2_partial_write;
}

// Each KiB lies in two slices of the L2 cache, which take 256 bytes by turns. That distant ones
// share slices too is left out.
std::uintptr_t slice_of(std::uintptr_t address) { return address / 1024 * 2 + address / 256 % 2; }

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

KernelTally::KernelTally(const Kernel& counted, const Occupancy& grid)
    : kernel(&counted),
      occupancy(grid),
      places(counted.places.size()),
      instruction_counts_(instruction_counts(counted)) {}

void KernelTally::begin_block(BlockTally& block, std::uint64_t number, double weight) {
  block.number = number;
  block.weight = has_work_queue_ ? 1 : weight;
  block.serial = ++blocks_begun_;
  block.waves.resize(occupancy.block_waves());
  for (Timeline& wave : block.waves) wave.begin(kernel->registers);
  block.lifetime = figures::block_overhead;
  demand_.lifetimes += figures::block_overhead * weight;
}

// A part of the compute unit is busy for that long.
void KernelTally::charge(const WaveTally& wave, std::uint16_t place, Limit limit, double time) {
  wave.block.busy[limit] += time * wave.timeline.loop_weight;
  places[place].blame[limit] += time * wave.weight();
}

void KernelTally::add_step(const WaveTally& wave, std::uint16_t place, double latency) {
  wave.timeline.take(latency);
  places[place].blame[Limit::serial_steps] += latency * wave.weight();
}

void KernelTally::count_instructions(const WaveTally& wave, const Instruction* first,
                                     const Instruction* end) {
  wave.timeline.reach(first);
  float count = 0;
  for (const Instruction& instruction : std::span(first, end)) {
    const float own = instruction_counts_[&instruction - kernel->code.data()].count;
    wave.timeline.run(instruction, own);
    count += own;
  }
  running_ = end - 1;  // arithmetic has no place of its own
  charge(wave, running_->place, Limit::instructions, count * figures::instruction);
  switch (running_->opcode) {
    case Opcode::repeat:
      return wave.timeline.end_turn(kernel->loops[running_->extra].unrolling);
    case Opcode::fence:
      return wave.timeline.wait(Scope(running_->detail) == Scope::device ? figures::fence_latency
                                                                         : figures::shared_latency);
    case Opcode::wait_copies:
    case Opcode::sync_wave:
      return wave.timeline.wait(0);
    default:
      return;
  }
}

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
    const double copied = instruction_counts_[running_ - kernel->code.data()].copied_bytes;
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
  count_lanes(place.counts, count, occupancy.wave_size, parts(wave));
  if (request.use == Use::update) place.counts.atomics += count * parts(wave);
  if (access.space == Space::shared) return count_shared(wave, request, lanes);
  place.buffer = access.buffer;
  request.use == Use::read ? count_load(wave, access, lanes) : count_write(wave, access, lanes);
}

// An array stays in registers unless it is indexed by a variable. Then it lies in the caches, if
// that of all resident threads fits there. A line holds one word of each lane, so lanes that differ
// in their index do not coalesce.
void KernelTally::count_local(const WaveTally& wave, const AddressedRequest& access) {
  const Request& request = access.request;
  const unsigned first = first_lane(request.lanes);
  const double array_bytes = kernel->locals[object_at(access.addresses[first])].bytes;
  if (array_bytes <= 16 || instruction_counts_[running_ - kernel->code.data()].has_known_address)
    return wave.timeline.access_local(request.offsets[first], 0);

  std::array<LaneAddress, most_lanes> storage;
  std::size_t count = 0;
  for (const unsigned lane : EachLane(request.lanes)) {
    const std::uintptr_t word = static_cast<std::uint32_t>(access.addresses[lane]) / 4;
    storage[count++] = {lane, word * line_bytes + lane % 32 * 4};
  }
  const GlobalCost cost = global_cost({storage.data(), count}, 4);
  // A compiler often finds a way for a small one.
  if (array_bytes <= 64 && cost.lines == 1)
    return wave.timeline.access_local(request.offsets[first], 0);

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
  counts.shared_requests += parts(wave);
  counts.bank_conflicts += cost.conflicts * parts(wave);
  counts.worst_bank_conflict = std::max<std::uint64_t>(counts.worst_bank_conflict, cost.worst);
  const bool joins = joins_the_last(wave.timeline, request, lanes);
  if (!joins) charge(wave, request.place, Limit::banks, cost.passes * figures::pass);
  if (request.use == Use::write) return;
  add_step(wave, request.place, figures::shared_latency + cost.conflicts * figures::pass);
  if (request.use == Use::read) return;

  const unsigned repeats = global_cost(lanes, request.bytes).most_repeats;
  charge(wave, request.place, Limit::banks, repeats * figures::pass);
  if (Atomic(running_->extra) < Atomic::float_add && request.bytes == 4) return;
  const double swaps = repeats * figures::shared_swap_latency;
  wave.block.swaps[lanes.front().address] += swaps * wave.timeline.loop_weight;
  places[request.place].blame[Limit::serial_steps] += swaps * wave.weight();
}

void KernelTally::note_use(const WaveTally& wave, const AddressedRequest& access,
                           const GlobalCost& cost, Addresses lanes) const {
  access.buffer->used += cost.addresses * access.request.bytes * wave.weight();
  access.buffer->sweeps.add(
      lanes, cost,
      {.stretch = wave.block.number - wave.block.serial,
       .block = wave.block.serial,
       .progress = wave.timeline.sectors_asked += cost.sectors,
       .resident_waves = occupancy.resident_blocks() * occupancy.block_waves(),
       .weight = wave.weight(),
       .bytes = access.request.bytes,
       .stores = access.request.use != Use::read});
}

void KernelTally::count_load(const WaveTally& wave, const AddressedRequest& access,
                             Addresses lanes) {
  const Request& request = access.request;
  PlaceTally& place = places[request.place];
  const GlobalCost cost = global_cost(lanes, request.bytes);
  count_traffic(place.counts.loads, cost, parts(wave));
  note_use(wave, access, cost, lanes);
  // The L1 cache has the banks of shared memory.
  const double passes = std::max<double>(cost.lines / figures::lines_in_a_pass,
                                         shared_cost(lanes, request.bytes).passes);
  charge(wave, request.place, Limit::banks, passes * figures::pass);

  const L1Cache::Misses misses = request.manner == Manner::plain
                                     ? l1_.read(lanes, wave.block.serial)
                                     : L1Cache::Misses{cost.lines, cost.sectors};
  const double transfer =
      std::max(misses.lines * figures::l2_line_read, misses.sectors * figures::l2_sector_read);
  charge(wave, request.place, Limit::l2_cache, transfer);
  const double bytes = misses.sectors * sector_bytes * wave.weight();
  if (access.space == Space::pinned) {
    host_bytes_[0] += bytes;
    place.blame[Limit::host_link] += bytes;
  } else {
    access.buffer->read += memory_bytes_of(misses.lines, misses.sectors) * wave.weight();
    place.blame[Limit::memory] += bytes;
  }

  // Before a block's first barrier, the wait for its slowest wave is part of its overhead.
  const bool has_company = misses.lines > 1 || wave.timeline.is_on_a_trip() ||
                           wave.block.lifetime > figures::block_overhead;
  const bool is_a_message = request.manner != Manner::plain && access.buffer->written > 0;
  const double latency = misses.sectors == 0                          ? figures::l1_latency
                         : is_a_message || access.buffer->is_cached() ? figures::l2_latency
                         : has_company ? figures::slowest_memory_latency
                                       : figures::memory_latency;
  last_stored_sector_ = 0;
  bytes_in_trips_ += bytes;
  if (wave.timeline.load(latency + passes * figures::pass + transfer, !kernel->has_restrict)) {
    trips_ += wave.weight();
    place.blame[Limit::load_latency] += latency * wave.weight();
    demand_.load_waits += latency * wave.weight() / occupancy.block_waves();
  }
}

void KernelTally::count_write(const WaveTally& wave, const AddressedRequest& access,
                              Addresses lanes) {
  const Request& request = access.request;
  PlaceTally& place = places[request.place];
  const GlobalCost cost = global_cost(lanes, request.bytes);
  note_use(wave, access, cost, lanes);
  charge(wave, request.place, Limit::banks, cost.lines * figures::pass);
  // Stores that follow each other at once into a few sectors leave the compute unit in pairs.
  const auto sector_of = [](const LaneAddress& lane) { return lane.address / sector_bytes; };
  const std::uintptr_t last = std::exchange(last_stored_sector_, sector_of(lanes.front()));
  const bool merges = cost.sectors < 32 && std::ranges::count(lanes, last, sector_of) != 0;
  charge(wave, request.place, Limit::l2_cache, l2_write_time(cost) / (merges ? 2 : 1));
  const double bytes = cost.sectors * sector_bytes * wave.weight();
  const bool to_host = access.space == Space::pinned;
  (to_host ? host_bytes_[1] : access.buffer->written) += bytes;
  place.blame[to_host ? Limit::host_link : Limit::memory] += bytes;
  wave.timeline.store();
  if (request.use == Use::write) return count_traffic(place.counts.stores, cost, parts(wave));
  add_step(wave, request.place, figures::l2_latency);
  count_contention(wave, access, cost, lanes);
}

void KernelTally::count_contention(const WaveTally& wave, const AddressedRequest& access,
                                   const GlobalCost& cost, Addresses lanes) {
  const auto operation = Atomic(running_->extra);
  const bool is_float = operation >= Atomic::float_add;
  // The compiler combines a wave's integers first, where they all go to one address.
  const unsigned turns = is_float || cost.addresses > 1 ? cost.most_repeats : 1;
  // A sector of doubles takes twice as long.
  const bool is_double = operation == Atomic::float_add && access.request.bytes == 8;
  const double sectors = std::max(cost.sectors, is_double ? cost.addresses / 2 : 0);
  const double in_slice =
      std::max(turns * figures::integer_atomic, figures::atomic_sector * sectors / cost.lines);
  // The slice serves other sectors during this.
  double in_sector = is_float ? std::max(turns * figures::float_atomic - in_slice, 0.0) : 0;
  // A swap succeeds only for a thread that has heard of the one before.
  if (operation == Atomic::compare_and_swap) in_sector += 2 * figures::l2_latency;
  Timeline& timeline = wave.timeline;
  const double since = timeline.now() - std::exchange(timeline.last_atomic_time, timeline.now());
  if (std::exchange(timeline.last_atomic, lanes.front().address) == lanes.front().address) {
    // A lock is given back, or another ticket is drawn.
    if (operation == Atomic::exchange) in_sector += since;
    has_work_queue_ |= access.request.sees_result && cost.addresses == 1 &&
                       (operation == Atomic::add || operation == Atomic::increment);
  }
  const Contention::Source source{wave.block.number, wave.block.weight, timeline.loop_weight};
  std::uintptr_t last = 0;
  for (const auto& [lane, address] : lanes) {
    if (address / line_bytes != last / line_bytes) slices_.add(slice_of(address), in_slice, source);
    if (address / sector_bytes != last / sector_bytes && in_sector > 0)
      sectors_.add(address / sector_bytes, in_sector, source);
    last = address;
  }
  crowding_.add(wave.block.number, lanes.front().address, cost.lines,
                in_slice * cost.lines * wave.weight());
  places[access.request.place].blame[Limit::atomics] += (in_slice + in_sector) * wave.weight();
}

void KernelTally::count_shuffle(const WaveTally& wave, std::uint16_t place, Lanes lanes,
                                unsigned bytes) {
  const unsigned words = (bytes + 3) / 4;  // a GPU shuffles 32 bits at a time
  Counts& counts = places[place].counts;
  counts.shuffles += words * parts(wave);
  count_lanes(counts, std::popcount(lanes), occupancy.wave_size, words * parts(wave));
  charge(wave, place, Limit::banks, words * figures::pass);
  add_step(wave, place, figures::shuffle_latency);
}

void KernelTally::count_barrier(const WaveTally& wave, std::uint16_t place) {
  places[place].counts.barriers += parts(wave);
  places[place].blame[Limit::serial_steps] += figures::barrier_latency * wave.weight();
}

void KernelTally::end_phase(BlockTally& block) {
  const double now = std::ranges::max_element(block.waves, {}, &Timeline::now)->now();
  double chain = 0;
  double loop_weight = 1;
  // Waves that were given up before they began would have waited at the same time as the others.
  const double idle = is_incomplete_ ? std::ranges::count(block.waves, 0.0, &Timeline::now) : 0;
  for (Timeline& wave : block.waves) {
    chain = std::max(chain, wave.meet_at(now));
    loop_weight = std::max(loop_weight, wave.loop_weight);
  }
  chain *= 1 - idle / block.waves.size();
  for (const auto& [address, time] : block.swaps) chain = std::max(chain, time);
  block.swaps.clear();

  const ByLimit busy = std::exchange(block.busy, {});
  for (std::size_t i = 0; i < busy.values.size(); ++i) {
    demand_.busy.values[i] += busy.values[i] * block.weight;
  }
  const double exposed = exposed_time(chain, std::ranges::max(busy.values), loop_weight);
  const double barrier =
      figures::barrier_latency + block.waves.size() * figures::barrier_latency_a_wave;
  const double time = chain + exposed + barrier * loop_weight;
  block.lifetime += time;
  demand_.lifetimes += time * block.weight;
  demand_.busy_in_lifetimes += exposed * block.weight;
  demand_.longest_lifetime = std::max(demand_.longest_lifetime, block.lifetime);
}

// The blocks are taken to share the work evenly, and to use all of their largest buffer.
void KernelTally::complete() {
  if (!is_incomplete_ && !has_work_queue_) return;
  std::set<BufferTraffic*> buffers;
  const BufferTraffic* largest = &local_;
  for (const PlaceTally& place : places) {
    if (place.buffer == nullptr) continue;
    buffers.insert(place.buffer);
    if (place.buffer->size > largest->size) largest = place.buffer;
  }
  const double factor = std::max(1.0, largest->size / std::max(largest->used, 1.0));
  const auto scale = [&](auto&... figures) { ((figures *= factor), ...); };
  for (BufferTraffic* buffer : buffers) scale(buffer->read, buffer->written, buffer->repeats);
  for (PlaceTally& place : places) {
    for_each_count(place.counts, [&](const char*, auto& count) { scale(count); });
  }
  for (double& time : demand_.busy.values) scale(time);
  demand_.lifetimes -= occupancy.blocks * figures::block_overhead;
  scale(demand_.lifetimes, demand_.busy_in_lifetimes, demand_.load_waits);
  demand_.lifetimes += occupancy.blocks * figures::block_overhead;
  demand_.longest_lifetime = 0;
}

Prediction KernelTally::predict(double memory_bytes) {
  demand_.busy[Limit::memory] = (memory_bytes + local_.read) / figures::memory_bytes_per_ns;
  demand_.busy[Limit::host_link] = std::ranges::max(host_bytes_) / figures::host_bytes_per_ns;
  demand_.busy[Limit::atomics] =
      std::max(slices_.longest(), crowding_.time(occupancy.resident_blocks())) + sectors_.longest();
  return predict_kernel(demand_, occupancy);
}

double KernelTally::figure_for(Limit limit) const {
  const double waves = 1.0 * occupancy.blocks * occupancy.block_waves();
  switch (limit) {
    case Limit::instructions:
      return demand_.busy[limit] / figures::instruction / waves;
    case Limit::occupancy:
      return occupancy.share_that_fits();
    case Limit::load_latency:
      return bytes_in_trips_ / std::max(trips_, 1.0) / occupancy.wave_size;
    default:
      return 0;
  }
}

}  // namespace kstudy::emulator
