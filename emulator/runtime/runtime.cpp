#include "emulator/runtime/runtime.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <utility>

constinit thread_local const kstudy::emulator::HostSite* __kstudy_host_site = nullptr;

namespace kstudy::emulator {
namespace {

bool caller_has(HostSite::Flag flag) {
  return __kstudy_host_site != nullptr && (__kstudy_host_site->flags & flag) != 0;
}

const char* error_name(hipError_t error) {
  return caller_has(HostSite::cuda_names) ? cudaGetErrorName(error) : hipGetErrorName(error);
}

}  // namespace

void report_failure(Findings& findings, const Failure& failure, const char* remark) {
  const Actor caller{failure.place,
                     failure.kind == Failure::Kind::launch ? "the launch" : "a call"};
  findings.report(FindingKind::launch_error, {caller}, [&] {
    return fmt::format("{} failed{}: {}", name_of(caller), remark, failure.reason);
  });
}

Runtime& new_runtime() { return *new Runtime; }

hipError_t Runtime::call(const char* name, const std::function<void()>& body) {
  const std::scoped_lock lock(mutex);
  name_ = in_callers_words(name);
  place_ = place_of(__kstudy_host_site);
  hipError_t status = hipSuccess;
  try {
    body();
  } catch (const Failure& failure) {
    status = record(failure);
  }
  supervisor->call_ended();
  return status;
}

hipError_t Runtime::record(Failure failure) {
  const std::string subject = failure.kind == Failure::Kind::launch ? "" : name_ + std::string(" ");
  failure.reason = fmt::format("{}{} ({})", subject, failure.reason, error_name(failure.code));
  failure.place = place_;
  failure.status_is_used = caller_has(HostSite::keeps_result);
  supervisor->failed(last_failure_ = failure);
  return thread().last_error = failure.code;
}

Stream Runtime::stream(hipStream_t handle) {
  if (handle == hipStreamLegacy) return 0;
  if (handle == hipStreamPerThread ||
      (handle == nullptr && caller_has(HostSite::per_thread_stream))) {
    Stream& own = thread().own_stream;
    return own != 0 ? own : own = device.streams.create(true);
  }
  if (device.streams.exists(address_of(handle))) return address_of(handle);
  throw Failure{hipErrorInvalidHandle, "got a stream that does not exist"};
}

void Runtime::wait_for(const Clock& clock) {
  device.streams.host_waits_for(clock);
  if (const hipError_t error = std::exchange(kernel_error, hipSuccess)) {
    throw Failure{error, "waited for a kernel that failed", Failure::Kind::reported};
  }
}

void Runtime::define(std::uintptr_t address, std::size_t bytes) {
  Region* region = device.memory.near(address);
  if (region == nullptr || !region->host_can_access() || !region->holds(address, 1)) return;
  const std::size_t offset = address - region->begin;
  region->definedness.define(offset, std::min(bytes, region->bytes - offset));
}

const Place* Runtime::place_of(const HostSite* site) {
  const auto [entry, is_new] = places_.try_emplace(site);
  if (is_new && site != nullptr) {
    entry->second = {{site->file, site->function, site->line, site->column}};
  }
  return &entry->second;
}

const char* Runtime::in_callers_words(std::string name) {
  const bool hip_only = name == "hipHostMalloc" || name == "hipHostFree";
  if (name.starts_with("hip") && !hip_only && caller_has(HostSite::cuda_names)) {
    name.replace(0, 3, "cuda");
  }
  return texts_.insert(std::move(name)).first->c_str();
}

const char* Runtime::error_text(hipError_t error) {
  if (error == hipSuccess) return "no error";
  if (error != last_failure_.code) return error_name(error);
  return texts_.insert(last_failure_.reason).first->c_str();
}

void Runtime::refuse(const std::string& what) {
  const Place& place = *place_;
  supervisor->refuse(place.empty() ? what
                                   : fmt::format("{}:{}: {}", place[0].file, place[0].line, what));
  std::abort();  // compilers ignore [[noreturn]] on a virtual function
}

void Runtime::forget() {
  device.forget();
  for (auto& [handle, event] : events) event.clock = {};
  for (auto& [id, thread] : threads_) thread.last_error = hipSuccess;
}

}  // namespace kstudy::emulator
