// What the worker needs from a back end. It holds no HIP, so the worker is compiled once.
#pragma once

#include <kstudy/study.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "reports/report.hpp"

namespace kstudy {

struct DeviceInfo {
  Environment environment{};  // the fields from `backend` to `pin_gb_per_s`
  int wave_size = 32;
  std::uint64_t free_bytes = 0;
  std::uint64_t flush_bytes = 0;  // what the timer allocates to empty the cache
};

// A buffer of `bytes` with `guard_before` and `guard_after` bytes around it that belong to the
// harness: copy() and fill() may touch them, a variant may not. The first guard starts on a
// multiple of 256.
struct Allocation {
  std::string name{};
  std::size_t bytes = 0;
  std::size_t guard_before = 0;
  std::size_t guard_after = 0;
  bool pinned = false;
};

struct LaunchOptions {
  // They must change only while the timer would run.
  std::vector<std::span<const std::byte>> outputs{};
  bool reversed = false;  // emulator: run blocks and threads in the opposite order
  bool count = false;     // emulator: take counters, on a sample of the work
  bool patient = false;   // emulator: that sample is all of the work, unless it takes many seconds
  bool blank = false;     // emulator: the inputs are not the study's
};

struct Observation {
  std::vector<Finding> findings{};
  std::vector<Finding> warnings{};  // they fail nothing
  bool completed = true;            // false: the launch was cut short, so its output means nothing
  bool has_gaps = false;            // it was sampled, so its output means nothing either
  bool asked_for_units = false;     // it asked the runtime for the number of compute units
  std::optional<Counters> counters{};  // the worker fills in `shape` and `bytes_needed`
  std::vector<KernelResources> resources{};
};

// A call of the harness's own failed, most likely because the last launch broke the device.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A plain transfer of a case's bytes.
class CeilingRun {
 public:
  virtual ~CeilingRun() = default;
  // Each way to move the bytes is timed, and the fastest is the ceiling.
  virtual unsigned ways() const { return 1; }
  virtual void launch(unsigned way) = 0;
  // Launches once more and says whether every byte was really moved.
  virtual bool verify() = 0;
};

class Timer {
 public:
  virtual ~Timer() = default;
  // Microseconds that the device took for all that `launch` enqueued.
  virtual double time(const std::function<void()>& launch, bool cold) = 0;
  // The compute clock now, in an arbitrary but steady unit.
  virtual double clock_rate() = 0;
  // `written` of the `bytes` are the outputs'.
  virtual std::unique_ptr<CeilingRun> ceiling(Ceiling kind, std::uint64_t bytes,
                                              std::uint64_t written, bool pinned) = 0;
};

// Every call returns with the device idle, but for allocate() and fill() inside a launch, which
// make scratch: those must not count as the variant's work, nor hide a missing wait of its.
class Device {
 public:
  virtual ~Device() = default;
  virtual DeviceInfo info() = 0;
  virtual void set_wave_size(int lanes) = 0;
  // Of the device that a counted launch sees: the one that the emulator's model is of.
  virtual int modelled_compute_units() { return info().environment.compute_units; }
  // From now on the device runs no kernel of the harness's, so that a profiler sees the variant's
  // alone. It then cannot find untimed work.
  virtual void stay_out_of_profiles() {}

  // Returns the address after `guard_before`. Throws std::bad_alloc.
  virtual std::byte* allocate(const Allocation& allocation) = 0;
  virtual void release(std::byte* base, const Allocation& allocation) noexcept = 0;
  // Between any two of host, pinned and device memory.
  virtual void copy(std::byte* to, const std::byte* from, std::size_t bytes) = 0;
  virtual void fill(std::byte* to, std::byte value, std::size_t bytes) = 0;
  // Emulator: kernels read all of the buffer from its first `bytes`, a power of two, in no order.
  virtual void repeat_start(std::byte* /*base*/, std::size_t /*bytes*/) {}
  // Equals host_digest() of the same bytes.
  virtual std::uint64_t digest(std::span<const std::byte> bytes) = 0;

  // Runs a variant's launch function, waits for its work and reports what went wrong. An exception
  // from `launch` passes through, and leaves the device ready for the next launch.
  virtual Observation observe(const std::function<void()>& launch, const LaunchOptions&) = 0;

  // Null on the emulator, whose seconds say nothing about a GPU.
  virtual Timer* timer() = 0;
};

// Each back end defines these. open_device throws UserError, such as "no AMD device".
std::string backend_name();
std::unique_ptr<Device> open_device(int index);

}  // namespace kstudy
