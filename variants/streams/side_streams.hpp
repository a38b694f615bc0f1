// Streams beside gpu.stream, and the order between them. They are slow to make, so a variant makes
// each once, in its first launch, and keeps it until the process ends.
#pragma once

#include <kstudy/variant.hpp>

namespace {

// Non-blocking: it waits for no other stream unless told to, not even the default one.
inline hipStream_t make_side_stream() {
  hipStream_t stream = nullptr;
  kstudy::check(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  return stream;
}

// What `later` is given from now on starts after all that `earlier` has been given so far. The host
// does not wait. One event serves every call, since a wait binds to the event's latest record.
inline void wait_for(hipStream_t later, hipStream_t earlier) {
  static hipEvent_t event = nullptr;
  if (event == nullptr) kstudy::check(hipEventCreateWithFlags(&event, hipEventDisableTiming));
  kstudy::check(hipEventRecord(event, earlier));
  kstudy::check(hipStreamWaitEvent(later, event, 0));
}

}  // namespace
