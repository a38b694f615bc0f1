// The state behind HIP's and CUDA's host calls, and what every such call does first and last.
#pragma once

#include <chrono>
#include <mutex>
#include <set>
#include <thread>

#include "emulator/runtime/modules.hpp"
#include "emulator/runtime/supervisor.hpp"

// The latest call in the user's code on this thread. Compiled host code sets it.
extern "C" constinit thread_local const kstudy::emulator::HostSite* __kstudy_host_site;

namespace kstudy::emulator {

inline std::uintptr_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

struct Event {
  bool timed = true;
  std::optional<std::chrono::steady_clock::time_point> recorded{};
  Clock clock{};
};

struct LaunchShape {
  dim3 grid{};
  dim3 block{};
  std::size_t shared_bytes = 0;
  hipStream_t stream = nullptr;
};

struct HostThread {
  hipError_t last_error = hipSuccess;
  Stream own_stream = 0;                // for hipStreamPerThread
  std::vector<LaunchShape> launches{};  // between <<<>>> and the kernel's stub
};

class Runtime {
 public:
  // Recursive, since the hooks in host code may be reached from inside a call.
  std::recursive_mutex mutex;
  Device device;
  Modules modules{device};
  std::unique_ptr<Supervisor> supervisor = make_supervisor(device);

  std::set<std::uintptr_t> registered;  // by hipHostRegister
  std::map<hipEvent_t, Event> events;
  std::uintptr_t last_event = 0;
  Epoch queried_until = 0;               // a query has called work up to here not ready
  hipError_t kernel_error = hipSuccess;  // for the next wait
  std::array<std::size_t, 4> size_limits{1024, 1 << 20, 8 << 20, 0};  // by hipLimit_t

  // Runs `body` as the host call `name`, and turns a Failure that it throws into the status.
  hipError_t call(const char* name, const std::function<void()>& body);

  // The rest are for the body of a call.
  const char* call_name() const { return name_; }
  const Place* call_place() const { return place_; }
  HostThread& thread() { return threads_[std::this_thread::get_id()]; }
  // Throws Failure if there is no such stream.
  Stream stream(hipStream_t handle);
  Call call_on(hipStream_t handle) { return {stream(handle), name_, place_}; }
  // Throws Failure if a kernel has failed since the last wait.
  void wait_for(const Clock& clock);
  // Notes that the host has written these bytes, as far as they are managed memory.
  void define(std::uintptr_t address, std::size_t bytes);
  // Empty for a null site.
  const Place* place_of(const HostSite* site);
  // CUDA's name for a HIP call, if the calling file uses those. The text lasts.
  const char* in_callers_words(std::string name);
  const char* error_text(hipError_t error);
  [[noreturn]] void refuse(const std::string& what);

  // Forgets all accesses, findings and errors so far.
  void forget();

 private:
  hipError_t record(Failure failure);

  const char* name_ = nullptr;
  const Place* place_ = nullptr;
  std::map<std::thread::id, HostThread> threads_;
  std::map<const HostSite*, Place> places_;
  std::set<std::string> texts_;
  Failure last_failure_{hipSuccess};
};

Runtime& new_runtime();
// The one runtime. It outlives all globals, whose destructors may make host calls. Host code asks
// for it at each access, so it must stay small enough to be inlined.
inline Runtime& runtime() {
  static Runtime& lasting = new_runtime();
  return lasting;
}

template <class Body>
hipError_t host_call(const char* name, Body body) {
  return runtime().call(name, [&] { body(runtime()); });
}

// Where a call puts its answer.
template <class T>
T& answer(T* pointer) {
  if (pointer == nullptr) throw Failure{hipErrorInvalidValue, "got a null pointer for its result"};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): an answer may be a pointer
  runtime().define(reinterpret_cast<std::uintptr_t>(pointer), sizeof(T));
  return *pointer;
}

}  // namespace kstudy::emulator
