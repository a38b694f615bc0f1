#include "harness/backends/cpu/check/ordering.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace kstudy::emulator {
namespace {

struct WaveCall {
  Epoch epoch;
  Lanes lanes;
  bool orders_writes;
};

// A point in one thread's life, with enough to tell later what came before it in its block.
struct Moment {
  Epoch epoch;
  Epoch block;  // its start
  Epoch barrier;
  Epoch wave_call;
  unsigned thread;

  bool follows(Epoch earlier, unsigned by) const {
    return earlier >= block && earlier < epoch &&
           (by == thread || earlier < barrier ||
            (earlier < wave_call && wave_of(by) == wave_of(thread)));
  }
};

struct Fence : Moment {
  bool device_wide;
};

struct Signal : Moment {
  std::uintptr_t location;
};

std::array<std::vector<WaveCall>, max_block_threads / 32> wave_calls;  // since the last barrier
std::array<Epoch, max_block_threads> fresh_fences;

// These are of the running kernel, and in order of time.
std::vector<Fence> fences;
std::vector<Signal> publications;
std::unordered_map<std::uintptr_t, std::vector<Signal>> acquisitions;  // by published location
std::size_t events_before_block = 0;

Moment moment(unsigned thread, Epoch when) {
  const std::vector<WaveCall>& calls = wave_calls[wave_of(thread)];
  return {when, block_start, last_barrier, calls.empty() ? 0 : calls.back().epoch, thread};
}

template <class Event>
std::span<const Event> after(const std::vector<Event>& events, Epoch when) {
  return {std::ranges::upper_bound(events, when, {}, &Event::epoch), events.end()};
}

// Whether the publication comes behind a fence that comes behind the access. A fence for the block
// alone serves only while the reader is in that block.
bool carries(const Signal& publication, Epoch when, unsigned thread) {
  for (const Fence& fence : after(fences, when)) {
    if (fence.epoch > publication.epoch) break;
    if ((fence.device_wide || fence.block == block_start) && fence.follows(when, thread) &&
        publication.follows(fence.epoch, fence.thread)) {
      return true;
    }
  }
  return false;
}

}  // namespace

void begin_kernel_ordering() {
  if (!fences.empty()) fresh_fences = {};
  fences.clear();
  publications.clear();
  if (!acquisitions.empty()) acquisitions = {};
}

Epoch begin_block() {
  order_block();
  events_before_block = fences.size() + publications.size();
  return block_start = last_barrier;
}

void order_block() {
  last_barrier = ++epoch;
  for (unsigned wave = 0; wave < block.wave_count; ++wave) wave_calls[wave].clear();
}

void order_wave(unsigned wave, Lanes lanes, bool orders_writes) {
  std::vector<WaveCall>& calls = wave_calls[wave];
  ++epoch;
  // A repeat of the last call orders all that that one did, so long loops need no memory.
  if (!calls.empty() && calls.back().lanes == lanes &&
      calls.back().orders_writes == orders_writes) {
    calls.back().epoch = epoch;
  } else {
    calls.push_back({epoch, lanes, orders_writes});
  }
}

void order_fence(unsigned thread, bool device_wide) {
  fences.push_back({moment(thread, ++epoch), device_wide});
  fresh_fences[thread] = epoch;
}

bool take_fresh_fence(unsigned thread) {
  return std::exchange(fresh_fences[thread], 0) > block_start;
}

bool block_signals_endlessly() {
  return fences.size() + publications.size() - events_before_block > 1 << 20;
}

void publish(unsigned thread, std::uintptr_t location) {
  if (fences.empty() || fences.back().block != block_start) return;
  publications.push_back({moment(thread, ++epoch), location});
  acquisitions.try_emplace(location);
}

void acquire(unsigned thread, std::uintptr_t location) {
  if (acquisitions.empty()) return;
  const auto found = acquisitions.find(location);
  if (found == acquisitions.end()) return;
  std::vector<Signal>& readers = found->second;
  const bool nothing_new = !readers.empty() && readers.back().thread == thread &&
                           readers.back().block == block_start &&
                           readers.back().epoch > publications.back().epoch;
  if (!nothing_new) readers.push_back({moment(thread, ++epoch), location});
}

bool is_ordered_in_block(PastAccess access, unsigned thread) {
  if (access.thread == thread || access.epoch < last_barrier) return true;
  if (wave_of(access.thread) != wave_of(thread)) return false;
  Lanes informed = lane_bit(lane_of(access.thread));
  for (const WaveCall& call : after(wave_calls[wave_of(thread)], access.epoch)) {
    if ((call.lanes & informed) != 0 && (call.orders_writes || !access.wrote))
      informed |= call.lanes;
    if ((informed & lane_bit(lane_of(thread))) != 0) return true;
  }
  return false;
}

// Searches forward from the access: through what its block published, to who acquired that, and on
// through what they published in turn.
bool is_ordered_by_fence(PastAccess access, unsigned thread) {
  if (publications.empty()) return false;
  const Moment now = moment(thread, epoch + 1);
  std::vector<const Signal*> carriers;
  std::unordered_set<const Signal*> visited;

  // Whether what the thread did at `when` reaches `now` in one step. Leaves longer ways for later.
  const auto reaches_directly = [&](Epoch when, unsigned by) {
    for (const Signal& publication : after(publications, when)) {
      if (publication.block > when) break;
      if (!carries(publication, when, by)) continue;
      const auto readers = after(acquisitions[publication.location], publication.epoch);
      for (auto reader = readers.rbegin(); reader != readers.rend() && reader->block == block_start;
           ++reader) {
        if (now.follows(reader->epoch, reader->thread)) return true;
      }
      if (visited.insert(&publication).second) carriers.push_back(&publication);
    }
    return false;
  };

  if (reaches_directly(access.epoch, access.thread)) return true;
  while (!carriers.empty()) {
    const Signal& publication = *carriers.back();
    carriers.pop_back();
    for (const Signal& reader : after(acquisitions[publication.location], publication.epoch)) {
      if (visited.insert(&reader).second && reaches_directly(reader.epoch, reader.thread))
        return true;
    }
  }
  return false;
}

}  // namespace kstudy::emulator
