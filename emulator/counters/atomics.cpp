#include "emulator/counters/atomics.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kstudy::emulator {
namespace {

// A swap succeeds only for a thread that has heard of the one before.
constexpr double swap_round_trip = 2 * figures::l2_latency;

// Two neighbouring slices of the L2 cache take half of their bytes by turns. Which distant ones
// share a slice is not known.
std::uintptr_t slice_of(std::uintptr_t address) {
  const std::uintptr_t half = address / (figures::bytes_a_slice / 2);
  return half / 4 * 2 + half % 2;
}

}  // namespace

// How often a swap fails here depends on the data and on the emulator's order, so only a wave's
// first attempt counts. A later one has fewer lanes, or has loaded nothing else to add.
double Atomics::add_swap_loop(std::span<const LaneAddress> lanes, const Contention::Source& source,
                              Timeline& timeline) {
  const std::size_t before = std::exchange(timeline.swapping.lanes, lanes.size());
  const std::uintptr_t word = lanes.front().address;
  if (std::exchange(timeline.swapping.word, word) == word || lanes.size() < before) return 0;
  if (before == 0) swappers_ += lanes.size() * source.block_weight;
  swaps_ += lanes.size() * source.weight();
  for (const LaneAddress& lane : lanes) {
    swaps_by_word_.add(lane.address, 1, source);
    swaps_by_slice_.add(slice_of(lane.address), 1, source);
  }
  return lanes.size() * source.weight() * swap_round_trip;
}

double Atomics::add(const Update& update, std::span<const LaneAddress> lanes,
                    const GlobalCost& cost, const Contention::Source& source, Timeline& timeline) {
  if (update.swaps_in_a_sum) return add_swap_loop(lanes, source, timeline);
  const Atomic operation = update.operation;
  const bool is_float = operation >= Atomic::float_add;
  // The compiler combines a wave's integers first, if it can tell that they all go to one address.
  const bool is_combined = !is_float && update.has_one_address && cost.addresses == 1;
  const unsigned turns = is_combined ? 1 : cost.most_repeats;
  // A sector of doubles takes twice as long.
  const bool is_double = operation == Atomic::float_add && update.bytes == 8;
  const double sectors = std::max(cost.sectors, is_double ? cost.addresses / 2 : 0);
  const double average_turns = std::min<double>(turns, 1.0 * lanes.size() / cost.addresses);
  const double in_slice = std::max(turns * figures::integer_atomic,
                                   average_turns * figures::atomic_sector * sectors / cost.lines);
  // The slice serves other sectors during this.
  double in_sector = is_float ? std::max(turns * figures::float_atomic - in_slice, 0.0) : 0;
  if (operation == Atomic::compare_and_swap) in_sector += swap_round_trip;
  const double since = timeline.now() - std::exchange(timeline.last_atomic_time, timeline.now());
  if (std::exchange(timeline.last_atomic, lanes.front().address) == lanes.front().address) {
    // A lock is given back, or another ticket is drawn.
    if (operation == Atomic::exchange) in_sector += since;
    has_work_queue_ |= update.sees_result && cost.addresses == 1 &&
                       (operation == Atomic::add || operation == Atomic::increment);
  }
  std::uintptr_t last = 0;
  for (const std::uintptr_t address : cost.sorted) {
    if (address / line_bytes != last / line_bytes) slices_.add(slice_of(address), in_slice, source);
    if (address / sector_bytes != last / sector_bytes && in_sector > 0)
      sectors_.add(address / sector_bytes, in_sector, source);
    last = address;
  }
  crowding_.add(source.block, lanes.front().address, cost.lines,
                in_slice * cost.lines * source.weight());
  return (in_slice + in_sector) * source.weight();
}

double Atomics::time(const Occupancy& grid) const {
  // Between two successes on a word, half of the resident threads that want its slice fail.
  const double waiting = swaps_by_slice_.longest() / std::max(swaps_, 1.0) * swappers_ *
                         grid.resident_blocks() / grid.blocks;
  const double swap_loops =
      swaps_by_word_.longest() * std::hypot(swap_round_trip, waiting / 2 * figures::integer_atomic);
  return std::max({slices_.longest(), crowding_.time(grid.resident_blocks()),
                   crowding_.total() / figures::slices_at_once}) +
         sectors_.longest() + swap_loops;
}

}  // namespace kstudy::emulator
