#include "emulator/checks/streams.hpp"

#include <algorithm>

namespace kstudy::emulator {

void Clock::advance(unsigned timeline, Epoch to) {
  if (finished.size() <= timeline) finished.resize(timeline + 1);
  finished[timeline] = std::max(finished[timeline], to);
}

void Clock::join(const Clock& other) {
  for (unsigned i = 0; i < other.finished.size(); ++i) advance(i, other.finished[i]);
  modelled_time = std::max(modelled_time, other.modelled_time);
}

const Slice& Operation::slice_at(Epoch when) const {
  return *std::prev(std::ranges::upper_bound(slices, when, {}, &Slice::start));
}

Stream Streams::create(bool blocking) {
  blocking_[next_stream_] = blocking;
  return next_stream_++;
}

// Returns the stream's timeline, brought up to all that its next work must wait for.
unsigned Streams::catch_up(Stream stream) {
  unsigned number = default_timeline;
  if (stream != 0) {
    number = timeline_numbers_.try_emplace(stream, timelines_.size()).first->second;
    if (number == timelines_.size()) timelines_.push_back({blocking_.at(stream)});
  }
  Timeline& timeline = timelines_[number];
  timelines_[host_timeline].clock.advance(host_timeline, ++now);
  timeline.clock.join(host_clock());
  if (timeline.blocking) timeline.clock.join(timelines_[default_timeline].clock);
  if (stream == 0) {
    for (const Timeline& other : timelines_) {
      if (other.blocking) timeline.clock.join(other.clock);
    }
  }
  return number;
}

Operation& Streams::begin_operation(Stream stream, const char* what, const Place* place) {
  active_ = catch_up(stream);
  Operation& operation = operations_.emplace_back(Operation{++now, what, place, active_});
  timelines_[active_].last = &operation;
  return operation;
}

void Streams::end_operation(double modelled_finish) {
  Clock& clock = timelines_[active_].clock;
  clock.advance(active_, ++now);
  clock.modelled_time = modelled_finish;
  active_ = host_timeline;

  constexpr std::size_t most_slices = std::size_t{1} << 22;
  kept_slices_ += operations_.back().slices.size();
  while (kept_slices_ > most_slices) {
    kept_slices_ -= std::vector(std::move(operations_[first_with_slices_++].slices)).size();
  }
}

const Operation& Streams::operation_at(Epoch when) const {
  return *std::prev(std::ranges::upper_bound(operations_, when, {}, &Operation::start));
}

void Streams::stream_waits_for(Stream stream, const Clock& clock) {
  timelines_[catch_up(stream)].clock.join(clock);
}

void Streams::host_waits_for(const Clock& clock) {
  Clock& host = timelines_[host_timeline].clock;
  if (clock.modelled_time > host.modelled_time) {
    host.modelled_time = clock.modelled_time + round_trip_;
    ++host_waits;
  }
  host.join(clock);
}

void Streams::host_waits_for_device() {
  Clock all;
  for (const Timeline& timeline : timelines_) all.join(timeline.clock);
  host_waits_for(all);
}

Epoch Streams::latest_unawaited(const Clock& clock) const {
  Epoch latest = 0;
  for (unsigned timeline = default_timeline; timeline < clock.finished.size(); ++timeline) {
    if (clock[timeline] > host_clock()[timeline]) latest = std::max(latest, clock[timeline]);
  }
  return latest;
}

std::vector<const Operation*> Streams::unfinished_at(const Clock& clock) const {
  std::vector<const Operation*> unfinished;
  for (const Timeline& timeline : timelines_) {
    const Operation* last = timeline.last;
    if (last != nullptr && clock[last->timeline] <= last->start) unfinished.push_back(last);
  }
  return unfinished;
}

void Streams::forget() {
  timeline_numbers_.clear();
  timelines_.assign(2, {});
  operations_.clear();
  first_with_slices_ = kept_slices_ = host_waits = 0;
  active_ = host_timeline;
}

}  // namespace kstudy::emulator
