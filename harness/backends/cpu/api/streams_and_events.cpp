// HIP's calls for streams and events. Work has always finished when they are made, so all that they
// do is to record what is ordered.
#include <fmt/core.h>

#include <chrono>
#include <map>

#include "harness/backends/cpu/api/errors.hpp"
#include "harness/backends/cpu/check/streams.hpp"

using namespace kstudy::emulator;

namespace {

struct Event {
  bool timed = true;
  bool recorded = false;
  std::uint64_t generation = 0;
  Clock clock{};
  std::chrono::steady_clock::time_point time{};
};

std::map<hipEvent_t, Event>& events() {
  static auto& lasting = *new std::map<hipEvent_t, Event>;  // variants may destroy events at exit
  return lasting;
}

// Null after an error.
Event* find_event(hipEvent_t handle, const char* call) {
  const auto found = events().find(handle);
  if (found == events().end()) {
    fail(hipErrorInvalidHandle, fmt::format("{} got an event that does not exist", call));
    return nullptr;
  }
  // A record from an earlier launch orders nothing in this one.
  if (found->second.generation != timer_generation()) found->second.clock = {};
  return &found->second;
}

}  // namespace

hipError_t hipDeviceSynchronize() {
  host_waits_for_device();
  return hipSuccess;
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  if (flags > hipStreamNonBlocking)
    return fail(hipErrorInvalidValue, "a stream's flags are unknown");
  *stream = create_stream(flags == hipStreamDefault);
  return hipSuccess;
}

hipError_t hipStreamCreate(hipStream_t* stream) {
  return hipStreamCreateWithFlags(stream, hipStreamDefault);
}

hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags, int) {
  return hipStreamCreateWithFlags(stream, flags);
}

hipError_t hipDeviceGetStreamPriorityRange(int* least, int* greatest) {
  for (int* priority : {least, greatest}) {
    if (priority != nullptr) *priority = 0;
  }
  return hipSuccess;
}

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned* flags) {
  if (const hipError_t error = check_stream(stream, "hipStreamGetFlags")) return error;
  *flags = is_blocking(stream) ? hipStreamDefault : hipStreamNonBlocking;
  return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  if (stream == nullptr || stream == hipStreamPerThread) {
    return fail(hipErrorInvalidHandle, "hipStreamDestroy cannot destroy a default stream");
  }
  if (const hipError_t error = check_stream(stream, "hipStreamDestroy")) return error;
  destroy_stream(stream);
  return hipSuccess;
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  if (const hipError_t error = check_stream(stream, "hipStreamSynchronize")) return error;
  host_waits_for(clock_of(stream));
  return hipSuccess;
}

// A query that says "finished" orders as much as a wait does.
hipError_t hipStreamQuery(hipStream_t stream) { return hipStreamSynchronize(stream); }
hipError_t hipEventQuery(hipEvent_t event) { return hipEventSynchronize(event); }

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t handle, unsigned) {
  if (const hipError_t error = check_stream(stream, "hipStreamWaitEvent")) return error;
  const Event* event = find_event(handle, "hipStreamWaitEvent");
  if (event == nullptr) return hipErrorInvalidHandle;
  stream_waits_for(stream, event->clock);
  return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  static std::uintptr_t last_handle = 0;
  *event = reinterpret_cast<hipEvent_t>(++last_handle);
  events()[*event].timed = (flags & hipEventDisableTiming) == 0;
  return hipSuccess;
}

hipError_t hipEventCreate(hipEvent_t* event) {
  return hipEventCreateWithFlags(event, hipEventDefault);
}

hipError_t hipEventDestroy(hipEvent_t handle) {
  if (find_event(handle, "hipEventDestroy") == nullptr) return hipErrorInvalidHandle;
  events().erase(handle);
  return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t handle, hipStream_t stream) {
  if (const hipError_t error = check_stream(stream, "hipEventRecord")) return error;
  Event* event = find_event(handle, "hipEventRecord");
  if (event == nullptr) return hipErrorInvalidHandle;
  *event = {event->timed, true, timer_generation(), clock_of(stream),
            std::chrono::steady_clock::now()};
  return hipSuccess;
}

hipError_t hipEventSynchronize(hipEvent_t handle) {
  const Event* event = find_event(handle, "hipEventSynchronize");
  if (event == nullptr) return hipErrorInvalidHandle;
  host_waits_for(event->clock);
  return hipSuccess;
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  const Event* first = find_event(start, "hipEventElapsedTime");
  const Event* last = find_event(stop, "hipEventElapsedTime");
  if (first == nullptr || last == nullptr) return hipErrorInvalidHandle;
  if (!first->timed || !last->timed || !first->recorded || !last->recorded) {
    return fail(hipErrorInvalidHandle, "hipEventElapsedTime needs recorded events that keep time");
  }
  *milliseconds = std::chrono::duration<float, std::milli>(last->time - first->time).count();
  return hipSuccess;
}
