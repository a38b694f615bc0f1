#include "emulator/checks/ordering.hpp"

#include <algorithm>
#include <ranges>
#include <span>

namespace kstudy::emulator {
namespace {

Epoch time_of(const WaveCall& call) { return call.epoch; }
Epoch time_of(const Moment& moment) { return moment.epoch; }
Epoch time_of(const auto& event) { return event.when.epoch; }

// Events are kept in order of time.
template <class Event>
std::span<const Event> after(const std::vector<Event>& events, Epoch when) {
  const auto time = [](const Event& event) { return time_of(event); };
  return {std::ranges::upper_bound(events, when, {}, time), events.end()};
}

}  // namespace

void BlockOrder::begin(std::uint64_t block, unsigned waves, Epoch now) {
  number = block;
  start = now;
  calls_.resize(waves);
  pass_barrier(now);
}

void BlockOrder::pass_barrier(Epoch now) {
  barrier = now;
  for (std::vector<WaveCall>& calls : calls_) calls.clear();
}

void BlockOrder::add_call(unsigned wave, const WaveCall& call) {
  // A call orders all that the last ones among the same lanes did, so long loops need no memory.
  std::vector<WaveCall>& calls = calls_[wave];
  while (!calls.empty() && calls.back().callers == call.callers && calls.back().mask == call.mask &&
         (call.orders_writes ||
          (!calls.back().orders_writes && (calls.back().fenced & ~call.fenced) == 0))) {
    calls.pop_back();
  }
  calls.push_back(call);
}

bool BlockOrder::orders(const PastAccess& access, Thread later) const {
  if (access.epoch < barrier) return true;
  if (access.thread.wave != later.wave) return false;
  Lanes informed = lane_bit(access.thread.lane);
  for (const WaveCall& call : after(calls_[later.wave], access.epoch)) {
    if (has_lane(informed, later.lane)) break;
    const Lanes joined = call.callers & call.mask;
    if ((joined & informed) != 0 &&
        (call.orders_writes || !access.wrote || has_lane(call.fenced, access.thread.lane)))
      informed |= joined;
  }
  return has_lane(informed, later.lane);
}

const WaveCall* BlockOrder::call_with_wrong_mask(const PastAccess& access, Thread later) const {
  const Lanes both = lane_bit(access.thread.lane) | lane_bit(later.lane);
  for (const WaveCall& call : after(calls_[later.wave], access.epoch)) {
    if (call.orders_writes && (call.callers & both) != 0 && (both & ~call.mask) != 0) return &call;
  }
  return nullptr;
}

Moment BlockOrder::moment(unsigned wave, Lanes lanes, Epoch now) const {
  return {now, barrier, calls_[wave].empty() ? 0 : calls_[wave].back().epoch, wave, lanes};
}

void Signals::fence(std::uint64_t block, const Moment& when, Scope scope, MemoryOrder order) {
  History& history = blocks_[block];
  history.fences.push_back({when, scope, order});
  history.publications_before_fence = history.publications.size();
}

void Signals::publish(std::uint64_t block, const Moment& when, std::uint64_t location) {
  // What comes this long after a fence is data, such as a histogram's atomics.
  constexpr std::size_t most_flags = 65536;
  const auto found = blocks_.find(block);
  if (found == blocks_.end() || found->second.fences.empty()) return;
  History& history = found->second;
  if (history.publications.size() - history.publications_before_fence >= most_flags) return;
  history.publications.push_back({when, location});
  flags_[location].last_published = when.epoch;
}

void Signals::observe(std::uint64_t block, const Moment& when, std::uint64_t location) {
  const auto flag = flags_.find(location);
  if (flag == flags_.end()) return;
  History& history = blocks_[block];
  std::vector<Moment>& earlier = history.observations[location];
  for (const Moment& known : after(earlier, flag->second.last_published)) {
    if (when.follows(known)) return;  // nothing new
  }
  earlier.push_back(when);
  flag->second.observers.push_back({&history, when});
}

bool Signals::History::has_fence(const Moment& from, const Moment& to, Scope scope,
                                 MemoryOrder order) const {
  for (const Fence& fence : after(fences, from.epoch)) {
    if (fence.when.epoch > to.epoch) break;
    if (fence.scope >= scope &&
        (fence.order == order || fence.order == MemoryOrder::acquire_release) &&
        fence.when.follows(from) && to.follows(fence.when)) {
      return true;
    }
  }
  return false;
}

Signals::Gap Signals::gap_after(std::uint64_t block, const PastAccess& access) const {
  const auto found = blocks_.find(block);
  if (found == blocks_.end()) return Gap::fence;
  Gap gap = Gap::fence;
  for (const Fence& fence : after(found->second.fences, access.epoch)) {
    if (fence.order == MemoryOrder::acquire) continue;
    const auto follows_it = [&](const Publication& flag) { return flag.when.follows(fence.when); };
    if (fence.scope == Scope::block) {
      gap = std::max(gap, Gap::fence_scope);
    } else if (!fence.when.follows(access.epoch, access.thread.wave,
                                   lane_bit(access.thread.lane))) {
      gap = std::max(gap, Gap::barrier_before_fence);
    } else if (std::ranges::none_of(found->second.publications, follows_it)) {
      gap = Gap::flag;
    } else {
      return Gap::observation;
    }
  }
  return gap;
}

// Searches forward from the access: through what its block published, to who observed that, and on
// through what they published in turn. Nearly always the first step is enough.
bool Signals::order(std::uint64_t earlier_block, const PastAccess& earlier, std::uint64_t block,
                    const Moment& now, bool needs_second_fence) const {
  const auto source = blocks_.find(earlier_block);
  const auto own = blocks_.find(block);
  if (source == blocks_.end() || own == blocks_.end()) return false;
  const History& mine = own->second;

  const auto has_observed = [&](const Publication& publication) {
    const auto seen = mine.observations.find(publication.location);
    if (seen == mine.observations.end()) return false;
    return std::ranges::any_of(
        after(seen->second, publication.when.epoch) | std::views::reverse, [&](const Moment& when) {
          return needs_second_fence ? mine.has_fence(when, now, Scope::device, MemoryOrder::acquire)
                                    : now.follows(when);
        });
  };

  std::vector<Event> pending{
      {&source->second, {earlier.epoch, 0, 0, earlier.thread.wave, lane_bit(earlier.thread.lane)}}};
  std::unordered_map<std::uint64_t, Epoch> searched_from;  // by location
  std::vector<const Publication*> carriers;
  while (!pending.empty()) {
    const auto [history, when] = pending.back();
    pending.pop_back();
    carriers.clear();
    for (const Publication& publication : after(history->publications, when.epoch)) {
      const Scope scope = history == &mine ? Scope::block : Scope::device;
      if (!history->has_fence(when, publication.when, scope, MemoryOrder::release)) continue;
      if (has_observed(publication)) return true;
      carriers.push_back(&publication);
    }
    for (const Publication* carrier : carriers) {
      Epoch& from = searched_from.try_emplace(carrier->location, now.epoch).first->second;
      for (const Event& seen : after(flags_.at(carrier->location).observers, carrier->when.epoch)) {
        if (seen.when.epoch > from) break;
        pending.push_back(seen);
      }
      from = std::min(from, carrier->when.epoch);
    }
  }
  return false;
}

}  // namespace kstudy::emulator
