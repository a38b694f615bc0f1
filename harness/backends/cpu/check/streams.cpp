#include "harness/backends/cpu/check/streams.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "harness/backends/cpu/check/findings.hpp"

namespace kstudy::emulator {
namespace {

constexpr unsigned default_timeline = 1;
constexpr Epoch timer_start = 1;

struct Timeline {
  bool blocking = false;  // ordered with the default stream
  Clock clock{};
  const Operation* last = nullptr;
};

struct Streams {
  std::map<hipStream_t, bool> blocking{{hipStreamPerThread, true}};  // those that exist
  std::uintptr_t next_handle = 16;
  std::uint64_t generation = 0;

  // Since the timer started.
  std::map<hipStream_t, unsigned> timeline_numbers{};
  std::deque<Timeline> timelines{2};
  std::deque<Operation> operations{};
  Engines engines{};
};

Streams& streams() {
  static Streams& lasting = *new Streams;  // a variant's destructors may make HIP calls at exit
  return lasting;
}

Clock& host_clock() { return streams().timelines[host_timeline].clock; }

// Returns the stream's timeline, brought up to all that its next work must wait for.
unsigned catch_up(hipStream_t stream) {
  Streams& all = streams();
  unsigned number = default_timeline;
  if (stream != nullptr) {
    number = all.timeline_numbers.try_emplace(stream, all.timelines.size()).first->second;
    if (number == all.timelines.size()) all.timelines.push_back({all.blocking.at(stream)});
  }
  Timeline& timeline = all.timelines[number];
  host_clock().advance(host_timeline, ++epoch);
  timeline.clock.join(host_clock());
  if (timeline.blocking) timeline.clock.join(all.timelines[default_timeline].clock);
  if (stream == nullptr) {
    for (const Timeline& other : all.timelines) {
      if (other.blocking) timeline.clock.join(other.clock);
    }
  }
  return number;
}

void report_untimed(const Operation& operation, const char* how) {
  report(FindingKind::untimed_work, {{operation.site, operation.what}},
         [&](const Names& who) { return who[0] + " is on a non-blocking stream and " + how; });
}

}  // namespace

void Clock::advance(unsigned timeline, Epoch to) {
  if (finished.size() <= timeline) finished.resize(timeline + 1);
  finished[timeline] = std::max(finished[timeline], to);
}

void Clock::join(const Clock& other) {
  for (unsigned i = 0; i < other.finished.size(); ++i) advance(i, other.finished[i]);
  modelled_time = std::max(modelled_time, other.modelled_time);
}

const Clock& active_clock() { return streams().timelines[active_timeline].clock; }

hipStream_t create_stream(bool blocking) {
  const auto stream = reinterpret_cast<hipStream_t>(streams().next_handle++);
  streams().blocking[stream] = blocking;
  return stream;
}

void destroy_stream(hipStream_t stream) { streams().blocking.erase(stream); }
bool is_stream(hipStream_t stream) {
  return stream == nullptr || streams().blocking.contains(stream);
}
bool is_blocking(hipStream_t stream) { return stream == nullptr || streams().blocking.at(stream); }

Operation& begin_operation(hipStream_t stream, const char* what, const CodeSite& site) {
  active_timeline = catch_up(stream);
  operation_start = ++epoch;
  Operation& operation = streams().operations.emplace_back(Operation{operation_start, what, &site});
  streams().timelines[active_timeline].last = &operation;
  if (active_clock()[default_timeline] < timer_start) {
    report_untimed(operation,
                   "may run before the timer starts; make that stream wait for an event recorded "
                   "on gpu.stream");
  }
  return operation;
}

void end_operation(const Work& work) {
  Clock& clock = streams().timelines[active_timeline].clock;
  clock.advance(active_timeline, ++epoch);
  clock.modelled_time = streams().engines.finish_time(work, clock.modelled_time);
  active_timeline = host_timeline;
}

const Operation& operation_at(Epoch when) {
  return *std::prev(std::ranges::upper_bound(streams().operations, when, {}, &Operation::start));
}

const Clock& clock_of(hipStream_t stream) { return streams().timelines[catch_up(stream)].clock; }

void stream_waits_for(hipStream_t stream, const Clock& clock) {
  streams().timelines[catch_up(stream)].clock.join(clock);
}

void host_waits_for(const Clock& clock) { host_clock().join(clock); }

void host_waits_for_device() {
  for (const Timeline& timeline : streams().timelines) host_waits_for(timeline.clock);
}

void start_timer() {
  Streams& all = streams();
  ++all.generation;
  all.timeline_numbers.clear();
  all.timelines.assign(2, {});
  all.operations.clear();
  all.engines = {};
  active_timeline = host_timeline;
  epoch = timer_start;
  all.timelines[default_timeline].clock.advance(default_timeline, timer_start);
}

bool timer_has_started_for_host() { return host_clock()[default_timeline] >= timer_start; }

double stop_timer() {
  const Clock& stop = clock_of(nullptr);
  for (unsigned number = 0; number < streams().timelines.size(); ++number) {
    const Operation* last = streams().timelines[number].last;
    if (last != nullptr && stop[number] <= last->start && !cut_short) {
      report_untimed(*last,
                     "may still run when the timer stops; make gpu.stream wait for an event "
                     "recorded after it");
    }
  }
  return stop.modelled_time;
}

std::uint64_t timer_generation() { return streams().generation; }

}  // namespace kstudy::emulator
