// The order between streams. Work runs at once, when it is enqueued, which is one valid order; each
// stream's clock says what a GPU would have been bound to finish first, and the rest is a race.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "emulator/checks/findings.hpp"

namespace kstudy::emulator {

// Only one wave runs at a time, so one counter dates everything. It advances wherever something
// becomes ordered.
using Epoch = std::uint64_t;

// A stream's handle. 0 is the default stream.
using Stream = std::uintptr_t;

// Timelines are the host, the default stream, and every other stream that has been used.
inline constexpr unsigned host_timeline = 0;
inline constexpr unsigned default_timeline = 1;

struct Clock {
  std::vector<Epoch> finished{};  // by timeline: its accesses before this epoch have finished
  double modelled_time = 0;

  Epoch operator[](unsigned timeline) const {
    return timeline < finished.size() ? finished[timeline] : 0;
  }
  void advance(unsigned timeline, Epoch to);
  void join(const Clock& other);
};

// From `start` on, this block of a kernel ran.
struct Slice {
  Epoch start;
  std::uint64_t block;
};

// A kernel, a copy or a fill.
struct Operation {
  Epoch start = 0;
  const char* what = nullptr;
  const Place* place = nullptr;
  unsigned timeline = host_timeline;
  // Of a kernel. The slices of old kernels are dropped.
  const std::vector<Place>* places = nullptr;
  Index3 grid{};
  Index3 block{};
  std::vector<Slice> slices{};

  const Slice& slice_at(Epoch when) const;
};

class Streams {
 public:
  // `round_trip` is the modelled time that a wait by the host costs.
  explicit Streams(double round_trip) : round_trip_(round_trip) {}

  Epoch now = 1;
  unsigned host_waits = 0;  // for work that took modelled time

  Stream create(bool blocking);
  void destroy(Stream stream) { blocking_.erase(stream); }
  bool exists(Stream stream) const { return stream == 0 || blocking_.contains(stream); }
  bool is_blocking(Stream stream) const { return stream == 0 || blocking_.at(stream); }

  // Accesses between the two are the operation's, and all others the host's.
  Operation& begin_operation(Stream stream, const char* what, const Place* place);
  void end_operation(double modelled_finish);
  unsigned active_timeline() const { return active_; }
  const Clock& active_clock() const { return timelines_[active_].clock; }
  const Operation& operation_at(Epoch when) const;

  // The stream's clock once all that it has been given is finished.
  const Clock& clock_of(Stream stream) { return timelines_[catch_up(stream)].clock; }
  const Clock& host_clock() const { return timelines_[host_timeline].clock; }
  void stream_waits_for(Stream stream, const Clock& clock);
  void host_waits_for(const Clock& clock);
  void host_waits_for_device();

  // When the last work in the clock ended that the host has not waited for, or 0.
  Epoch latest_unawaited(const Clock& clock) const;
  // Each stream's last operation, unless the clock is behind its end.
  std::vector<const Operation*> unfinished_at(const Clock& clock) const;
  // Drops all operations and clocks. The streams stay, and `now` goes on.
  void forget();

 private:
  struct Timeline {
    bool blocking = false;  // ordered with the default stream
    Clock clock{};
    const Operation* last = nullptr;
  };

  unsigned catch_up(Stream stream);

  double round_trip_;
  std::map<Stream, bool> blocking_;
  Stream next_stream_ = 16;
  std::map<Stream, unsigned> timeline_numbers_;
  std::deque<Timeline> timelines_{2};
  std::deque<Operation> operations_;
  std::size_t first_with_slices_ = 0;
  std::size_t kept_slices_ = 0;
  unsigned active_ = host_timeline;
};

}  // namespace kstudy::emulator
