#include "emulator/checks/races.hpp"

#include <algorithm>
#include <cstring>

namespace kstudy::emulator {
namespace {

constexpr unsigned shared_timeline = ~0U;  // shared memory never outlives its block

// A copy in flight is later than any barrier.
constexpr Epoch in_flight_epoch = epoch_of(Stamp{~std::uint64_t{0}});

constexpr std::array<Use, plane_count> plane_uses{Use::write, Use::read, Use::read, Use::update,
                                                  Use::update};

bool is_atomic(Manner manner) {
  return manner == Manner::block_atomic || manner == Manner::device_atomic;
}

// Whether these two are meant to meet with nothing to order them. The second writes.
bool may_meet(Manner manner, Use use, Manner writer, bool same_block, bool in_shared) {
  if (manner == Manner::in_flight || writer == Manner::in_flight) return false;
  if (!same_block && (manner == Manner::block_atomic || writer == Manner::block_atomic))
    return false;
  const auto is_flag = [](Manner m) { return is_atomic(m) || m == Manner::flag_store; };
  if (use != Use::read) return is_flag(manner) && is_flag(writer);
  if (manner == Manner::poll) return true;
  if (manner == Manner::plain || writer == Manner::plain) return false;
  if (manner == Manner::flag_test) return !in_shared || is_flag(writer);
  return is_atomic(manner);
}

bool may_meet(Stamp earlier, Use earlier_use, Stamp later, Use later_use, bool same_block,
              bool in_shared) {
  return later_use == Use::read
             ? may_meet(manner_of(later), later_use, manner_of(earlier), same_block, in_shared)
             : may_meet(manner_of(earlier), earlier_use, manner_of(later), same_block, in_shared);
}

// Whether the lane stores what is there already, or what the lane before it in this request does.
bool writes_same_value(const Request& request, unsigned lane) {
  const auto words = [&](unsigned l) {
    return std::array{request.words[0][l], request.words[1][l]};
  };
  std::array<std::uint64_t, 2> before{};
  std::memcpy(before.data(), request.memory + request.offsets[lane], request.bytes);
  for (const unsigned other : EachLane(request.lanes & low_bits(lane))) {
    if (request.offsets[other] == request.offsets[lane]) before = words(other);
  }
  return std::memcmp(before.data(), words(lane).data(), request.bytes) == 0;
}

}  // namespace

std::uint16_t HostPlaces::number_of(const Place* place) {
  const auto [entry, added] = numbers_.try_emplace(place);
  if (added && places_.size() <= UINT16_MAX) {
    entry->second = places_.size();
    places_.push_back(place);
  }
  return entry->second;
}

struct Races::Horizon {
  Stamp floor;  // all before it has finished
  Stamp slice;  // all from it on is by this block
  Stamp barrier;
  const BlockOrder* block;

  // By the stream, by a barrier, or because this thread made the earlier access too.
  bool plainly_orders(Stamp earlier, unsigned thread) const {
    return earlier < floor ||
           (earlier >= slice && (earlier < barrier || (thread_of(earlier) == thread &&
                                                       manner_of(earlier) != Manner::in_flight)));
  }
};

Track& Races::own_track(const Access& access, unsigned timeline) {
  Track*& first = access.memory.shadow->page(access.offset, access.memory.shadow_bytes);
  Track* own = nullptr;
  for (Track* track = first; track != nullptr; track = track->next) {
    if (track->timeline == timeline) {
      own = track;
      own->split_waves();
    } else if (track->latest >= streams_.active_clock()[track->timeline]) {
      track->split_waves();
      check_other_stream(access, *track);
    }
  }
  if (own == nullptr) {
    own = &access.memory.shadow->add_track(first, timeline);
    ++new_tracks;
  }
  const unsigned shift = std::countr_zero(access.offset | access.bytes);
  if (shift < own->shift) own->refine(shift);
  own->latest = streams_.now;
  return *own;
}

void Races::check_other_stream(const Access& access, const Track& track) {
  const Stamp unfinished = make_stamp(std::max<Epoch>(streams_.active_clock()[track.timeline], 1));
  const std::size_t first = access.offset % page_bytes;
  for (unsigned plane = 0; plane < plane_count; ++plane) {
    const Use use = plane_uses[plane];
    if (!track.planes[plane] || (use == Use::read && access.use == Use::read)) continue;
    for (std::size_t cell = first >> track.shift; cell << track.shift < first + access.bytes;
         ++cell) {
      const Stamp earlier = track.at(plane, cell);
      if (earlier < unfinished || may_meet(earlier, use, access.stamp, access.use, false, false)) {
        continue;
      }
      const Actor one = actor_of(earlier, track.timeline);
      const Actor other = actor_of(access.stamp, streams_.active_timeline());
      findings_.report(FindingKind::race, {one, other}, [&] {
        return describe(access, one, use, other) +
               (streams_.active_timeline() == host_timeline
                    ? ", and the host has not synchronised with that stream"
                    : ", on different streams with no event wait between");
      });
      break;
    }
  }
}

void Races::check(const Watched& memory, std::size_t offset, std::size_t bytes, Use use,
                  std::uint16_t host_place) {
  const Stamp stamp = make_stamp(streams_.now, 0, host_place);
  while (bytes != 0) {
    const std::size_t in_page = std::min(bytes, page_bytes - offset % page_bytes);
    Track& track = own_track({memory, offset, in_page, use, stamp}, streams_.active_timeline());
    std::fill_n(
        track.plane(use == Use::read ? reads : writes) + (offset % page_bytes >> track.shift),
        in_page >> track.shift, stamp);
    offset += in_page;
    bytes -= in_page;
  }
}

void Races::check(const Watched& memory, const Request& request, const BlockOrder& block,
                  Epoch kernel_start) {
  const Stamp barrier = make_stamp(block.barrier);
  const Horizon horizon = memory.is_shared ? Horizon{barrier, barrier, barrier, &block}
                                           : Horizon{make_stamp(kernel_start),
                                                     make_stamp(block.slice), barrier, &block};
  const Epoch now = request.manner == Manner::in_flight ? in_flight_epoch : streams_.now;
  const Stamp stamp = make_stamp(now, 0, request.place, request.manner);
  if (request.manner == Manner::plain && record_whole_wave(memory, request, horizon, stamp)) return;
  for (Lanes rest = request.lanes; rest != 0;) {
    const Lanes before = rest;
    if (request.manner == Manner::plain) {
      rest = request.use == Use::read
                 ? record_quiet_lanes<Use::read>(memory, request, rest, horizon, stamp)
                 : record_quiet_lanes<Use::write>(memory, request, rest, horizon, stamp);
    }
    if (rest != before) continue;
    check_lane(memory, request, first_lane(rest), horizon, stamp);
    rest &= rest - 1;
  }
}

// Whether the thread's read or update comes after `first`, and so can take its place.
inline bool Races::replaces(Stamp first, Use use, unsigned thread, const Horizon& horizon) const {
  return horizon.plainly_orders(first, thread) ||
         (first >= horizon.slice && (thread_of(first) ^ thread) < wave_size_ &&
          horizon.block->orders(past(first, use), thread_in(with_thread({}, thread))));
}

// With one stamp, if the lanes lie side by side and the page has seen only such requests and
// copies.
bool Races::record_whole_wave(const Watched& memory, const Request& request, const Horizon& horizon,
                              Stamp first_stamp) {
  if (request.lanes != low_bits(wave_size_) || !std::has_single_bit(request.bytes)) return false;
  const unsigned lane_shift = std::countr_zero(request.bytes);
  const unsigned shift = lane_shift + std::countr_zero(wave_size_);
  const std::size_t offset = request.offsets[0];
  Track*& track = memory.shadow->page(offset, memory.shadow_bytes);
  if (track != nullptr &&
      (track->timeline != timeline_of(memory) || track->next != nullptr ||
       (track->lane_shift ? track->lane_shift != lane_shift : track->shift < shift))) {
    return false;
  }
  std::uint64_t strays = offset & low_bits(shift);
  const std::uint64_t step = request.bytes;
  for (std::size_t lane = 1, lanes = wave_size_; lane < lanes; ++lane)
    strays |= (request.offsets[lane] - request.offsets[lane - 1]) ^ step;
  if (strays != 0) return false;
  if (!memory.is_shared) memory.shadow->expect_stride(offset, memory.shadow_bytes);

  if (track == nullptr) memory.shadow->add_track(track, timeline_of(memory));
  if (!track->lane_shift) track->refine(shift);
  track->lane_shift = lane_shift;
  track->latest = streams_.now;
  const std::size_t cell = offset % page_bytes >> shift;
  const unsigned thread = request.wave * wave_size_;
  if (!horizon.plainly_orders(track->at(writes, cell), thread) ||
      !horizon.plainly_orders(track->at(reads, cell), thread)) {
    return false;
  }
  track->plane(request.use == Use::read ? reads : writes)[cell] = with_thread(first_stamp, thread);
  return true;
}

// Most lanes make a plain access to a page that no other stream and no atomic has touched, and meet
// only other reads or accesses that are plainly ordered. This records those, and returns the rest
// from the first that is not so.
template <Use use>
Lanes Races::record_quiet_lanes(const Watched& memory, const Request& request, Lanes lanes,
                                const Horizon horizon, Stamp first_stamp) {
  const std::uint64_t* offsets = request.offsets;
  const std::size_t page_start = offsets[first_lane(lanes)] / page_bytes * page_bytes;
  Track* track = memory.shadow->page(page_start, memory.shadow_bytes);
  if (track == nullptr || track->timeline != timeline_of(memory) || track->next != nullptr ||
      track->planes[updates] || track->lane_shift) {
    return lanes;
  }
  static constexpr std::array<Stamp, page_bytes> untouched{};
  const auto stamps = [&](Plane plane) {
    return track->planes[plane] ? track->planes[plane].get() : untouched.data();
  };
  Stamp* own = track->plane(use == Use::read ? reads : writes);
  const Stamp* opposite = stamps(use == Use::read ? writes : reads);
  const Stamp* second_reads = use == Use::read ? untouched.data() : stamps(other_reads);
  const unsigned shift = track->shift;
  const std::size_t bytes = request.bytes;
  const unsigned first_thread = request.wave * wave_size_;
  if ((bytes & low_bits(shift)) != 0) return lanes;
  track->latest = streams_.now;

  for (; lanes != 0; lanes &= lanes - 1) {
    const unsigned thread = first_thread + first_lane(lanes);
    const std::size_t offset = offsets[first_lane(lanes)] - page_start;
    if (offset > page_bytes - bytes || (offset & low_bits(shift)) != 0) break;
    std::size_t cell = offset >> shift;
    do {
      Stamp* slot = &own[cell];
      if (std::max({own[cell], opposite[cell], second_reads[cell]}) >= horizon.floor) {
        if (!horizon.plainly_orders(opposite[cell], thread)) return lanes;
        if (use == Use::read) {
          if (!replaces(own[cell], use, thread, horizon)) slot = &track->plane(other_reads)[cell];
        } else if (!horizon.plainly_orders(own[cell], thread) ||
                   !horizon.plainly_orders(second_reads[cell], thread)) {
          return lanes;
        }
      }
      *slot = with_thread(first_stamp, thread);
    } while (++cell << shift < offset + bytes);
  }
  return lanes;
}

void Races::check_lane(const Watched& memory, const Request& request, unsigned lane,
                       const Horizon& horizon, Stamp first_stamp) {
  const unsigned thread = request.wave * wave_size_ + lane;
  const Access access{memory, request.offsets[lane], request.bytes, request.use,
                      with_thread(first_stamp, thread)};
  Track& track = own_track(access, timeline_of(memory));
  const std::size_t first = access.offset % page_bytes;
  const std::size_t end = std::min(first + access.bytes, page_bytes) >> track.shift;
  for (std::size_t cell = first >> track.shift; cell < end; ++cell) {
    if (access.use != Use::read || track.planes[updates] ||
        !horizon.plainly_orders(track.at(writes, cell), thread)) {
      check_cell(access, request, horizon, track, cell);
    }
    record(access, request, horizon, track, cell);
  }
}

unsigned Races::timeline_of(const Watched& memory) const {
  return memory.is_shared ? shared_timeline : streams_.active_timeline();
}

void Races::check_cell(const Access& access, const Request& request, const Horizon& horizon,
                       Track& track, std::size_t cell) {
  const BlockOrder& block = *horizon.block;
  const unsigned thread = thread_of(access.stamp);
  const bool in_shared = access.memory.is_shared;
  for (unsigned plane = 0; plane < plane_count; ++plane) {
    const Use use = plane_uses[plane];
    const Stamp earlier = track.at(plane, cell);
    if ((use == Use::read && access.use == Use::read) || horizon.plainly_orders(earlier, thread) ||
        may_meet(earlier, use, access.stamp, access.use, false, in_shared)) {
      continue;
    }
    const std::uint64_t earlier_block = block_of(access, earlier, block);
    const bool same_block = earlier_block == block.number;
    if (same_block && may_meet(earlier, use, access.stamp, access.use, true, in_shared)) continue;

    const bool in_flight = manner_of(earlier) == Manner::in_flight;
    if (!in_flight && (block_orders(access, earlier, use, block) ||
                       has_observed(access, earlier, use, block, track, cell))) {
      continue;
    }
    const std::vector<Place>& places = *streams_.operation_at(streams_.now).places;
    if (findings_.repeats(FindingKind::race, &places[place_of(earlier)], &places[request.place])) {
      continue;
    }
    const bool cached = access.use == Use::read && request.manner == Manner::plain && !same_block;
    if (!in_flight && signals_order(access, earlier, use, block, cached)) continue;
    if (use == Use::write && access.use == Use::read &&
        equal_writers_.contains({block.number, thread, access.memory.shadow, access.offset})) {
      continue;
    }

    if (use == Use::write && request.has_false_values) continue;  // the true ones may be equal

    const Actor other = actor_of(access.stamp, streams_.active_timeline());
    Actor one = actor_of(earlier, streams_.active_timeline());
    if (same_block) one.block = other.block;
    if (use == Use::write && request.memory != nullptr && !in_flight &&
        writes_same_value(request, thread_in(access.stamp).lane)) {
      findings_.warn(FindingKind::race, {one, other},
                     [&] { return describe(access, one, use, other) + ", with the same value"; });
      if (!same_block) return;
      for (const unsigned writer : {thread_of(earlier), thread}) {
        equal_writers_.insert({block.number, writer, access.memory.shadow, access.offset});
      }
      return;  // nor can a reader tell that it happened
    }
    findings_.report(FindingKind::race, {one, other}, [&] {
      return describe(access, one, use, other) + ", " + what_lacks(access, earlier, use, block);
    });
  }
}

void Races::record(const Access& access, const Request& request, const Horizon& horizon,
                   Track& track, std::size_t cell) const {
  if (access.use == Use::write) {
    track.plane(writes)[cell] = access.stamp;
    return;
  }
  const unsigned plane = access.use == Use::read ? reads : updates;
  Stamp& first = track.plane(plane)[cell];
  if (request.sees_result) {
    first = access.stamp;
    if (track.planes[plane + 1]) track.plane(plane + 1)[cell] = {};
    return;
  }
  // A word that a thread has polled stays a polled word when it reads it again.
  Stamp stamp = access.stamp;
  if (access.use == Use::read && request.manner != Manner::plain) {
    for (const Stamp earlier : {first, track.at(other_reads, cell)}) {
      if (earlier < horizon.floor || manner_of(earlier) != Manner::poll) continue;
      stamp = make_stamp(epoch_of(stamp), thread_of(stamp), request.place, Manner::poll);
    }
  }
  (replaces(first, access.use, thread_of(stamp), horizon) ? first : track.plane(plane + 1)[cell]) =
      stamp;
}

void Races::land(const Watched& memory, std::size_t offset, unsigned bytes, Stamp stamp) {
  Track& track = own_track({memory, offset, bytes, Use::write, stamp}, shared_timeline);
  std::fill_n(track.plane(writes) + (offset % page_bytes >> track.shift), bytes >> track.shift,
              stamp);
}

Thread Races::thread_in(Stamp stamp) const {
  return {thread_of(stamp) >> std::countr_zero(wave_size_), thread_of(stamp) & (wave_size_ - 1)};
}

PastAccess Races::past(Stamp stamp, Use use) const {
  return {epoch_of(stamp), thread_in(stamp), use != Use::read};
}

std::uint64_t Races::block_of(const Access& access, Stamp earlier, const BlockOrder& block) const {
  if (access.memory.is_shared || epoch_of(earlier) >= block.slice) return block.number;
  return streams_.operation_at(streams_.now).slice_at(epoch_of(earlier)).block;
}

bool Races::block_orders(const Access& access, Stamp earlier, Use use,
                         const BlockOrder& block) const {
  return epoch_of(earlier) >= block.start && block_of(access, earlier, block) == block.number &&
         block.orders(past(earlier, use), thread_in(access.stamp));
}

// All threads agree on the order of one word's writes. So a thread that has seen a flag's value may
// go on to read or reset that word, with no fence.
bool Races::has_observed(const Access& access, Stamp earlier, Use use, const BlockOrder& block,
                         const Track& track, std::size_t cell) const {
  if (use == Use::read || manner_of(earlier) == Manner::plain) return false;
  for (unsigned plane = reads; plane < (use == Use::write ? plane_count : updates); ++plane) {
    const Stamp seen = track.at(plane, cell);
    if (epoch_of(seen) >= epoch_of(earlier) && manner_of(seen) != Manner::plain &&
        may_meet(earlier, use, seen, plane_uses[plane], false, access.memory.is_shared) &&
        block_orders(access, seen, Use::read, block)) {
      return true;
    }
  }
  return false;
}

bool Races::signals_order(const Access& access, Stamp earlier, Use use, const BlockOrder& block,
                          bool needs_second_fence) const {
  const Thread thread = thread_in(access.stamp);
  return signals.order(block_of(access, earlier, block), past(earlier, use), block.number,
                       block.moment(thread.wave, lane_bit(thread.lane), streams_.now + 1),
                       needs_second_fence);
}

}  // namespace kstudy::emulator
