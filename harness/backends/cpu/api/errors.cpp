#include "harness/backends/cpu/api/errors.hpp"

#include <fmt/core.h>

#include <utility>

#include "harness/backends/cpu/check/findings.hpp"
#include "harness/backends/cpu/check/streams.hpp"

namespace kstudy::emulator {
namespace {

struct LastError {
  hipError_t code = hipSuccess;
  std::string text{};
  CodeSite site{};
  bool pending = false;
  bool reported = false;
};

LastError& last_error() {
  static LastError& lasting = *new LastError;  // a variant's destructors may make HIP calls at exit
  return lasting;
}

}  // namespace

hipError_t fail(hipError_t error, const std::string& reason) {
  last_error() = {error, fmt::format("{} ({})", reason, hipGetErrorName(error)), host_site(), true};
  return error;
}

void mark_error_reported() { last_error().reported = true; }

void report_pending_error() {
  const LastError error = std::exchange(last_error(), {});
  if (!error.pending || error.reported) return;
  report(FindingKind::launch_error, {{&error.site, "a HIP call"}},
         [&](const Names& who) { return fmt::format("{} failed: {}", who[0], error.text); });
  cut_short = true;  // some of the work was never done
}

hipError_t check_stream(hipStream_t stream, const char* call) {
  if (is_stream(stream)) return hipSuccess;
  return fail(hipErrorInvalidHandle, fmt::format("{} got a stream that does not exist", call));
}

}  // namespace kstudy::emulator

using kstudy::emulator::last_error;

hipError_t hipPeekAtLastError() { return last_error().pending ? last_error().code : hipSuccess; }

hipError_t hipGetLastError() {
  return std::exchange(last_error().pending, false) ? last_error().code : hipSuccess;
}

const char* hipGetErrorString(hipError_t error) {
  if (error == hipSuccess) return "no error";
  return error == last_error().code ? last_error().text.c_str() : hipGetErrorName(error);
}

const char* hipGetErrorName(hipError_t error) {
#define KSTUDY_NAME(name) \
  case name:              \
    return #name
  switch (error) {
    KSTUDY_NAME(hipSuccess);
    KSTUDY_NAME(hipErrorInvalidValue);
    KSTUDY_NAME(hipErrorOutOfMemory);
    KSTUDY_NAME(hipErrorInvalidConfiguration);
    KSTUDY_NAME(hipErrorInvalidPitchValue);
    KSTUDY_NAME(hipErrorInvalidSymbol);
    KSTUDY_NAME(hipErrorInvalidDevicePointer);
    KSTUDY_NAME(hipErrorInvalidMemcpyDirection);
    KSTUDY_NAME(hipErrorInvalidDeviceFunction);
    KSTUDY_NAME(hipErrorNoDevice);
    KSTUDY_NAME(hipErrorInvalidDevice);
    KSTUDY_NAME(hipErrorInvalidHandle);
    KSTUDY_NAME(hipErrorNotReady);
    KSTUDY_NAME(hipErrorIllegalAddress);
    KSTUDY_NAME(hipErrorLaunchOutOfResources);
    KSTUDY_NAME(hipErrorLaunchFailure);
    KSTUDY_NAME(hipErrorNotSupported);
    KSTUDY_NAME(hipErrorUnknown);
  }
#undef KSTUDY_NAME
  return "hipErrorUnknown";
}
