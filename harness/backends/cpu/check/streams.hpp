// The order between streams. Work runs at once, when it is enqueued, which is one valid order; each
// stream's clock says what a GPU would have been bound to finish first, and the rest is a race.
#pragma once

#include <cstddef>
#include <vector>

#include "harness/backends/cpu/check/ordering.hpp"
#include "harness/backends/cpu/count/cost_model.hpp"

namespace kstudy::emulator {

// Timelines are the host, the default stream and every other stream that the launch has used.
inline constexpr unsigned host_timeline = 0;

struct Clock {
  std::vector<Epoch> finished;  // by timeline: its accesses before this epoch have finished
  double modelled_time = 0;

  Epoch operator[](unsigned timeline) const {
    return timeline < finished.size() ? finished[timeline] : 0;
  }
  void advance(unsigned timeline, Epoch to);
  void join(const Clock& other);
};

// A kernel, a copy or a fill.
struct Operation {
  Epoch start;
  const char* what;
  const CodeSite* site;
  dim3 grid{};
  dim3 block{};
  bool reversed = false;
  std::vector<Epoch> block_starts{};  // empty but for a kernel
};

// Whose accesses are being made: the running operation's, or else the host's.
inline constinit unsigned active_timeline = host_timeline;
inline constinit Epoch operation_start = 0;
const Clock& active_clock();

hipStream_t create_stream(bool blocking);
void destroy_stream(hipStream_t stream);
bool is_stream(hipStream_t stream);
bool is_blocking(hipStream_t stream);

Operation& begin_operation(hipStream_t stream, const char* what, const CodeSite& site);
void end_operation(const Work& work);
const Operation& operation_at(Epoch when);

// The stream's clock once all that it has been given is finished.
const Clock& clock_of(hipStream_t stream);
void stream_waits_for(hipStream_t stream, const Clock& clock);
void host_waits_for(const Clock& clock);
void host_waits_for_device();

// The harness's timer is two events on the default stream. Starting it forgets all earlier work.
void start_timer();
bool timer_has_started_for_host();
// Reports work that the timer would miss, and returns the modelled time.
double stop_timer();
// Changes with every start, so that a clock saved before it can be told apart.
std::uint64_t timer_generation();

}  // namespace kstudy::emulator
