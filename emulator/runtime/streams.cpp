// The host calls for streams and events. Work has always finished when they are made, so all that
// they do is to record what is ordered.
#include "emulator/runtime/runtime.hpp"

using namespace kstudy::emulator;

namespace {

hipError_t create_stream(const char* name, hipStream_t* stream, unsigned flags) {
  return host_call(name, [&](Runtime& r) {
    if (flags > hipStreamNonBlocking) throw Failure{hipErrorInvalidValue, "got unknown flags"};
    answer(stream) =
        reinterpret_cast<hipStream_t>(r.device.streams.create(flags == hipStreamDefault));
  });
}

hipError_t wait_for_stream(const char* name, hipStream_t stream) {
  return host_call(name,
                   [&](Runtime& r) { r.wait_for(r.device.streams.clock_of(r.stream(stream))); });
}

hipError_t create_event(const char* name, hipEvent_t* handle, unsigned flags) {
  return host_call(name, [&](Runtime& r) {
    answer(handle) = reinterpret_cast<hipEvent_t>(++r.last_event);
    r.events[*handle].timed = (flags & hipEventDisableTiming) == 0;
  });
}

Event& event(Runtime& r, hipEvent_t handle) {
  const auto found = r.events.find(handle);
  if (found != r.events.end()) return found->second;
  throw Failure{hipErrorInvalidHandle, "got an event that does not exist"};
}

// The first query finds the work still running, as it may on a GPU. The next finds it finished,
// which orders as much as a wait does.
template <class ClockOf>
hipError_t query(const char* name, ClockOf clock_of) {
  bool is_ready = true;
  const hipError_t status = host_call(name, [&](Runtime& r) {
    const Clock& clock = clock_of(r);
    const Epoch latest = r.device.streams.latest_unawaited(clock);
    is_ready = latest <= r.queried_until;
    r.queried_until = std::max(r.queried_until, latest);
    if (is_ready) r.wait_for(clock);
  });
  return is_ready ? status : hipErrorNotReady;
}

}  // namespace

hipError_t hipDeviceSynchronize() {
  return host_call(__func__, [](Runtime& r) {
    r.device.streams.host_waits_for_device();
    r.wait_for({});
  });
}

hipError_t hipStreamCreate(hipStream_t* stream) {
  return create_stream(__func__, stream, hipStreamDefault);
}
hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags);
}
hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags, int) {
  return create_stream(__func__, stream, flags);
}

hipError_t hipDeviceGetStreamPriorityRange(int* least, int* greatest) {
  for (int* priority : {least, greatest}) {
    if (priority != nullptr) *priority = 0;
  }
  return hipSuccess;
}

hipError_t hipStreamGetPriority(hipStream_t stream, int* priority) {
  return host_call(__func__, [&](Runtime& r) {
    r.stream(stream);
    answer(priority) = 0;
  });
}

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned* flags) {
  return host_call(__func__, [&](Runtime& r) {
    const bool blocking = r.device.streams.is_blocking(r.stream(stream));
    answer(flags) = blocking ? hipStreamDefault : hipStreamNonBlocking;
  });
}

hipError_t hipStreamIsCapturing(hipStream_t, hipStreamCaptureStatus* status) {
  return host_call(__func__, [&](Runtime&) { answer(status) = hipStreamCaptureStatusNone; });
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  return host_call(__func__, [&](Runtime& r) {
    if (stream == nullptr || stream == hipStreamLegacy || stream == hipStreamPerThread) {
      throw Failure{hipErrorInvalidHandle, "cannot destroy a default stream"};
    }
    r.device.streams.destroy(r.stream(stream));
  });
}

hipError_t hipStreamSynchronize(hipStream_t stream) { return wait_for_stream(__func__, stream); }
hipError_t hipEventSynchronize(hipEvent_t handle) {
  return host_call(__func__, [&](Runtime& r) { r.wait_for(event(r, handle).clock); });
}
hipError_t hipStreamQuery(hipStream_t stream) {
  return query(__func__, [&](Runtime& r) { return r.device.streams.clock_of(r.stream(stream)); });
}
hipError_t hipEventQuery(hipEvent_t handle) {
  return query(__func__, [&](Runtime& r) { return event(r, handle).clock; });
}

// A callback may wake other host code by means that the emulator cannot see, so it counts as a
// wait of the whole host.
hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* data) {
  const hipError_t status = wait_for_stream(__func__, stream);
  if (status == hipSuccess) function(data);
  return status;
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void* data,
                                unsigned) {
  const hipError_t status = wait_for_stream(__func__, stream);
  if (status != hipErrorInvalidHandle) callback(stream, status, data);
  return status;
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t handle, unsigned) {
  return host_call(__func__, [&](Runtime& r) {
    r.device.streams.stream_waits_for(r.stream(stream), event(r, handle).clock);
  });
}

hipError_t hipEventCreate(hipEvent_t* handle) {
  return create_event(__func__, handle, hipEventDefault);
}
hipError_t hipEventCreateWithFlags(hipEvent_t* handle, unsigned flags) {
  return create_event(__func__, handle, flags);
}

hipError_t hipEventDestroy(hipEvent_t handle) {
  return host_call(__func__, [&](Runtime& r) {
    event(r, handle);
    r.events.erase(handle);
  });
}

hipError_t hipEventRecord(hipEvent_t handle, hipStream_t stream) {
  return host_call(__func__, [&](Runtime& r) {
    Event& recorded = event(r, handle);
    recorded.clock = r.device.streams.clock_of(r.stream(stream));
    recorded.recorded = std::chrono::steady_clock::now();
  });
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  return host_call(__func__, [&](Runtime& r) {
    const Event& first = event(r, start);
    const Event& last = event(r, stop);
    if (!first.timed || !last.timed || !first.recorded || !last.recorded) {
      throw Failure{hipErrorInvalidHandle, "needs recorded events that keep time"};
    }
    for (const Event* each : {&first, &last}) {
      if (r.device.streams.latest_unawaited(each->clock) == 0) continue;
      throw Failure{hipErrorNotReady, "got an event that the host has not waited for"};
    }
    answer(milliseconds) =
        std::chrono::duration<float, std::milli>(*last.recorded - *first.recorded).count();
  });
}
