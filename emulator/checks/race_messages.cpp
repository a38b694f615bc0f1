// What a race's finding says: who met whom, and what is missing between them.
#include <fmt/core.h>

#include "emulator/checks/memory.hpp"
#include "emulator/checks/races.hpp"

namespace kstudy::emulator {

std::string Races::what_lacks(const Access& access, Stamp earlier, Use use,
                              const BlockOrder& block) const {
  if (manner_of(earlier) == Manner::in_flight) {
    return "and the first is an asynchronous copy, which lands only when its thread waits for it";
  }
  if (block_of(access, earlier, block) != block.number) {
    if (signals_order(access, earlier, use, block, false)) {
      return "with no __threadfence between seeing the flag and this read, which may so find a "
             "stale line in its cache";
    }
    if (manner_of(earlier) == Manner::block_atomic ||
        manner_of(access.stamp) == Manner::block_atomic) {
      return "and an atomic of block scope does not hold against other blocks";
    }
    const Manner reader = manner_of(use == Use::read ? earlier : access.stamp);
    if (std::min(use, access.use) == Use::read && std::max(use, access.use) == Use::update &&
        reader == Manner::plain) {
      return "and a plain read does not wait for other blocks' atomics: poll with a volatile or "
             "atomic load, or read it in a second kernel";
    }
    static constexpr std::array gaps{
        "if both are meant to touch it, use an atomic or a second kernel, or follow the first "
        "access with a __threadfence and then a flag that the other block waits for",
        "the fence after the first access has block scope, which other blocks cannot rely on",
        "the __threadfence after the first access is another thread's, with no barrier before it",
        "a __threadfence follows the first access, but no atomic or flag follows that, in its "
        "thread or behind a barrier",
        "a __threadfence and a flag follow the first access, but the second thread does not wait "
        "for that flag, by itself or at a barrier"};
    const Signals::Gap gap =
        signals.gap_after(block_of(access, earlier, block), past(earlier, use));
    return std::string("and blocks run in any order: ") + gaps[static_cast<int>(gap)];
  }
  const Thread later = thread_in(access.stamp);
  if (thread_in(earlier).wave != later.wave) return "with no barrier between";
  const WaveCall* call = block.call_with_wrong_mask(past(earlier, use), later);
  if (call == nullptr) return "with no __syncwarp or barrier between";
  const unsigned left_out = has_lane(call->mask, later.lane) ? thread_in(earlier).lane : later.lane;
  return fmt::format("and the mask {:#010x} of the __syncwarp at {} leaves out lane {}", call->mask,
                     place_text((*streams_.operation_at(streams_.now).places)[call->place]),
                     left_out);
}

Actor Races::actor_of(Stamp stamp, unsigned timeline) const {
  if (timeline == host_timeline) return {host_places_[place_of(stamp)]};
  const Operation& operation = streams_.operation_at(epoch_of(stamp));
  if (operation.places == nullptr) return {operation.place, operation.what};
  const Place* place = &(*operation.places)[place_of(stamp)];
  if (operation.slices.empty()) return {place, operation.what};
  return {place, nullptr, index_of(operation.slice_at(epoch_of(stamp)).block, operation.grid),
          index_of(thread_of(stamp), operation.block)};
}

std::string Races::describe(const Access& access, const Actor& first, Use use,
                            const Actor& second) const {
  static constexpr std::array verbs{"reads", "writes", "atomically updates"};
  return fmt::format("{} {} and {} {} {}", name_of(first), verbs[static_cast<int>(use)],
                     name_of(second), verbs[static_cast<int>(access.use)],
                     describe_range(*access.memory.name, SIZE_MAX,
                                    access.offset - access.memory.first_byte, access.bytes));
}

}  // namespace kstudy::emulator
