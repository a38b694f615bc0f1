#include "emulator/counters/kernel_tally.hpp"

#include <algorithm>

namespace kstudy::emulator {

KernelTally::KernelTally(const Kernel& counted, const Occupancy& grid)
    : kernel(&counted),
      occupancy(grid),
      places(counted.places.size()),
      instruction_counts_(instruction_counts(counted)),
      is_in_local_memory_(counted.locals.size()) {}

void KernelTally::begin_block(BlockTally& block, std::uint64_t number, double weight) {
  block.number = number;
  block.weight = atomics_.has_work_queue() ? 1 : weight;  // the first does the work of all
  block.serial = ++blocks_begun_;
  block.activity = Activity::none;
  block.waves.resize(occupancy.block_waves());
  for (Timeline& wave : block.waves) wave.begin(kernel->registers);
  block.lifetime = figures::block_overhead;
  block.ever_busy = {};
  demand_.lifetimes += figures::block_overhead * weight;
}

// A part of the compute unit is busy for that long.
void KernelTally::charge(const WaveTally& wave, std::uint16_t place, Limit limit, double time) {
  wave.block.busy[limit] += time * wave.timeline.loop_weight;
  places[place].blame[limit] += time * wave.weight();
}

void KernelTally::count_lanes(std::uint16_t place, unsigned active, std::uint64_t times) {
  places[place].counts.active_lanes += active * times;
  places[place].counts.idle_lanes += (occupancy.wave_size - active) * times;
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
    const Compiled& own = instruction_counts_[&instruction - kernel->code.data()];
    wave.timeline.run(instruction, own.count, !own.may_set_a_register);
    count += own.count;
  }
  running_ = end - 1;  // arithmetic has no place of its own
  charge(wave, running_->place, Limit::instructions, count * figures::instruction);
  switch (running_->opcode) {
    case Opcode::repeat:
      return wave.timeline.end_turn(kernel->loops[running_->extra].unrolling);
    case Opcode::fence: {
      const double latency = Scope(running_->detail) == Scope::device ? figures::fence_latency
                                                                      : figures::shared_latency;
      places[running_->place].blame[Limit::serial_steps] += latency * wave.weight();
      return wave.timeline.wait(latency);
    }
    case Opcode::wait_copies:
    case Opcode::sync_wave:
      return wave.timeline.wait(0);
    default:
      return;
  }
}

void KernelTally::count_shuffle(const WaveTally& wave, std::uint16_t place, Lanes lanes,
                                unsigned bytes) {
  const unsigned words = (bytes + 3) / 4;  // a GPU shuffles 32 bits at a time
  places[place].counts.shuffles += words * wave.parts();
  count_lanes(place, std::popcount(lanes), words * wave.parts());
  charge(wave, place, Limit::banks, words * figures::pass);
  add_step(wave, place, figures::shuffle_latency);
}

void KernelTally::count_barrier(const WaveTally& wave, std::uint16_t place) {
  places[place].counts.barriers += wave.parts();
  places[place].blame[Limit::serial_steps] += figures::barrier_latency * wave.weight();
  // The waves of all blocks on a compute unit pass their barriers one at a time.
  const double passing = figures::barrier_latency_a_wave * wave.weight();
  demand_.busy[Limit::serial_steps] += passing;
  demand_.busy_in_lifetimes += passing;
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
    block.ever_busy.values[i] += busy.values[i];
    demand_.busiest.values[i] = std::max(demand_.busiest.values[i], block.ever_busy.values[i]);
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
  if (!is_incomplete_ && !atomics_.has_work_queue()) return;
  const BufferTraffic* largest = &local_;
  for (const BufferTraffic* buffer : buffers_) {
    if (buffer->size > largest->size) largest = buffer;
  }
  const double factor =
      std::max(1.0, largest->size / std::max(std::ranges::max(largest->used), 1.0));
  const auto scale = [&](auto&... figures) { ((figures *= factor), ...); };
  scale(local_.read);
  for (BufferTraffic* buffer : buffers_) scale(buffer->read, buffer->written, buffer->repeats);
  for (PlaceTally& place : places) {
    for_each_count(place.counts, [&](const char*, auto& count) { scale(count); });
  }
  for (double& time : demand_.busy.values) scale(time);
  demand_.lifetimes -= occupancy.blocks * figures::block_overhead;
  scale(demand_.lifetimes, demand_.busy_in_lifetimes, demand_.load_waits);
  demand_.lifetimes += occupancy.blocks * figures::block_overhead;
  demand_.longest_lifetime = 0;
  demand_.busiest = {};
}

Prediction KernelTally::predict(const MemoryTraffic& of_buffers) {
  const auto [none, storing, loading] = blocks_that_reach_;
  if (!is_incomplete_ && !has_work_queue() && storing + loading > 0)
    demand_.idle_share = std::max(1 - (loading > 0 ? loading : storing) / occupancy.blocks, 0.0);
  demand_.memory = of_buffers;
  demand_.memory.bytes += local_.read;
  demand_.busy[Limit::host_link] = std::ranges::max(host_bytes_) / figures::host_bytes_per_ns;
  demand_.busy[Limit::atomics] = atomics_.time(occupancy);
  return predict_kernel(demand_, occupancy);
}

double KernelTally::figure_for(Limit limit) const {
  const double waves = 1.0 * occupancy.blocks * occupancy.block_waves();
  switch (limit) {
    case Limit::instructions:
      return demand_.busy[limit] / figures::instruction / waves;
    case Limit::small_grid:
    case Limit::block_starts:
      return demand_.idle_share;
    case Limit::occupancy:
      return occupancy.share_that_fits();
    case Limit::load_latency:
      return bytes_in_trips_ / std::max(trips_, 1.0) / occupancy.wave_size;
    default:
      return 0;
  }
}

}  // namespace kstudy::emulator
