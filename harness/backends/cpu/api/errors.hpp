// The error that hipGetLastError returns, with its cause.
#pragma once

#include <hip/hip_runtime_api.h>

#include <string>

namespace kstudy::emulator {

// Returns `error`. Until the next one, hipGetErrorString adds the reason to its name.
hipError_t fail(hipError_t error, const std::string& reason);
// The last error has a finding of its own already.
void mark_error_reported();
// Reports an error that the launch function left for its caller, and clears it.
void report_pending_error();

// Fails unless the stream exists.
hipError_t check_stream(hipStream_t stream, const char* call);

}  // namespace kstudy::emulator
