// Who the host code runs for: the harness, or nobody but the program itself. The two differ in what
// is a finding and in what happens after one.
#pragma once

#include <hip/hip_runtime_api.h>

#include <memory>
#include <string>

#include "emulator/machine/device.hpp"

namespace kstudy::emulator {

// A host call that returns an error.
struct Failure {
  enum class Kind : std::uint8_t {
    call,
    launch,
    misuse,    // a fault in the program, whether or not it notices
    reported,  // it has a finding of its own
  };

  hipError_t code = hipErrorInvalidValue;
  std::string reason{};  // goes on from the name of the call, unless that is a launch
  Kind kind = Kind::call;
  // The runtime fills these in.
  const Place* place = nullptr;
  bool status_is_used = false;
};

// As a launch_error.
void report_failure(Findings& findings, const Failure& failure, const char* remark = "");

class Supervisor {
 public:
  virtual ~Supervisor() = default;

  // Whether a launch must be within both vendors' limits.
  virtual bool needs_portable_launches() const = 0;
  // Before any work on a stream. False skips it.
  virtual bool admits(const Call& call) = 0;
  // Returns the error that the next wait is to return.
  virtual hipError_t launch(const Call& call, const Launch& launch) = 0;
  virtual void host_wrote(std::uintptr_t /*address*/, const Place* /*place*/) {}

  virtual void failed(const Failure& failure) = 0;
  virtual void last_error_read(bool cleared) = 0;
  virtual void call_ended() {}
  // The host code has reached something that the emulator cannot run.
  [[noreturn]] virtual void refuse(const std::string& message) = 0;
};

// Whoever links the runtime defines this.
std::unique_ptr<Supervisor> make_supervisor(Device& device);

}  // namespace kstudy::emulator
