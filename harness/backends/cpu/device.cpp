// The `cpu` back end: an emulator that runs the variants' own source.
#include "harness/backends/device.hpp"

#include <fmt/core.h>

#include <cstring>

#include "base/user_error.hpp"
#include "harness/arrays/digest.hpp"
#include "harness/backends/cpu/api/errors.hpp"
#include "harness/backends/cpu/check/access.hpp"
#include "harness/backends/cpu/check/allocations.hpp"
#include "harness/backends/cpu/check/findings.hpp"
#include "harness/backends/cpu/count/counters.hpp"
#include "harness/backends/cpu/run/kernel.hpp"

namespace kstudy {
namespace emulator {
namespace {

// Ends an observation, and leaves nothing of it behind for the next.
Observation finish() {
  watching_host = false;
  timed_outputs = {};
  report_pending_error();
  const double modelled_cost = stop_timer();
  Observation observation{.findings = take_findings(), .completed = !cut_short};
  if (counting) {
    Counters counters = take_counters();
    counters.modelled_cost = modelled_cost;
    if (observation.completed) observation.counters = std::move(counters);
  }
  counting = reverse_order = limits_only = cut_short = false;
  forget_shadows();
  forget_sites();
  start_timer();
  return observation;
}

class EmulatedDevice final : public Device {
 public:
  DeviceInfo info() override {
    return {.environment = {.backend = backend_name(),
                            .device = "kstudy emulator",
                            .architecture = "emulator",
                            .compute_units = compute_units},
            .wave_size = wave_size,
            .free_bytes = free_memory()};
  }

  void set_wave_size(int lanes) override {
    if (lanes != 32 && lanes != 64) {
      throw UserError(fmt::format("the emulator has waves of 32 or 64 lanes, not {}", lanes));
    }
    wave_size = lanes;
  }

  std::byte* allocate(const Allocation& allocation) override {
    const Region& region =
        allocate_region({.bytes = allocation.bytes,
                         .space = allocation.pinned ? Space::pinned : Space::device,
                         .name = fmt::format("buffer `{}`", allocation.name),
                         .owned_by_harness = true},
                        allocation.guard_before, allocation.guard_after);
    return reinterpret_cast<std::byte*>(region.begin);
  }

  void release(std::byte* base, const Allocation&) noexcept override {
    free_region(*region_at(reinterpret_cast<std::uintptr_t>(base)));
  }

  void copy(std::byte* to, const std::byte* from, std::size_t bytes) override {
    if (bytes != 0) std::memcpy(to, from, bytes);
  }

  void fill(std::byte* to, std::byte value, std::size_t bytes) override {
    if (bytes != 0) std::memset(to, static_cast<int>(value), bytes);
  }

  std::uint64_t digest(std::span<const std::byte> bytes) override { return host_digest(bytes); }

  Observation observe(const std::function<void()>& launch, const LaunchOptions& options) override {
    finish();  // of whatever a variant did as it was loaded
    counting = options.count;
    reverse_order = options.reversed;
    limits_only = options.limits_only;
    timed_outputs = options.outputs;
    watching_host = true;
    try {
      launch();
    } catch (...) {
      // A variant that gives up on a failed call knows less about the cause than the findings do.
      const bool explained = cut_short;
      Observation observation = finish();
      if (explained) return observation;
      throw;
    }
    return finish();
  }

  Timer* timer() override { return nullptr; }
};

}  // namespace
}  // namespace emulator

std::string backend_name() { return "cpu"; }

std::unique_ptr<Device> open_device(int index) {
  if (index != 0) throw UserError(fmt::format("the emulator has only device 0, not {}", index));
  return std::make_unique<emulator::EmulatedDevice>();
}

}  // namespace kstudy
