// The host calls about errors.
#include <fmt/core.h>

#include "emulator/runtime/runtime.hpp"

using namespace kstudy::emulator;

namespace {

hipError_t read_last_error(const char* name, bool clears) {
  hipError_t error = hipSuccess;
  host_call(name, [&](Runtime& r) {
    error = r.thread().last_error;
    if (clears) r.thread().last_error = hipSuccess;
    if (error != hipSuccess) r.supervisor->last_error_read(clears);
  });
  return error;
}

std::pair<const char*, const char*> names_of(hipError_t error) {
#define KSTUDY_ERROR(hip, cuda, number) \
  if (error == (hip)) return {#hip, #cuda};
#include <emulator/host/errors.def>
  return names_of(hipErrorUnknown);
}

}  // namespace

hipError_t hipGetLastError() { return read_last_error(__func__, true); }
hipError_t hipPeekAtLastError() { return read_last_error(__func__, false); }

const char* hipGetErrorName(hipError_t error) { return names_of(error).first; }
const char* cudaGetErrorName(hipError_t error) { return names_of(error).second; }

// For the latest error it gives the cause too.
const char* hipGetErrorString(hipError_t error) {
  const std::scoped_lock lock(runtime().mutex);
  return runtime().error_text(error);
}

void __kstudy_out_of_scope(const char* call, const char* subject) {
  host_call(call, [&](Runtime& r) {
    r.refuse(fmt::format("the emulator lacks {}: {} are out of its scope", call, subject));
  });
  std::abort();
}
