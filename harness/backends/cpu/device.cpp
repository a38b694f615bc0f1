// The `cpu` back end: the harness's view of the emulator.
#include "harness/backends/device.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cstring>

#include "base/user_error.hpp"
#include "emulator/runtime/runtime.hpp"
#include "harness/arrays/digest.hpp"

namespace kstudy {
namespace emulator {
namespace {

// Enough to run some 100,000 threads of a simple kernel whole.
constexpr std::uint64_t sample_budget = 250'000;
constexpr std::uint64_t blank_budget = 50'000;  // where no value would be checked anyway
// Enough for 65,535 blocks of 1024 threads, past which a capped grid leaves work undone.
constexpr std::uint64_t patient_budget = 24'000'000;

// Watches one call of a variant's launch function, as if a timer ran on the default stream.
class VariantSupervisor final : public Supervisor {
 public:
  explicit VariantSupervisor(Device& device) : device_(device) {}

  void begin(const LaunchOptions& options) {
    options_ = options;
    cut_short_ = false;
    pending_.reset();
    device_.reversed = options.reversed;
    device_.tally.reset();
    device_.sampling.reset();
    device_.limits.compute_units =
        options.count ? Limits::modelled_compute_units : Limits{}.compute_units;
    device_.limits.has_told_its_units = false;
    if (options.count) {
      device_.tally.emplace();
      device_.sampling = {.budget = options.blank ? blank_budget : sample_budget,
                          .has_gaps = options.blank};
      if (options.patient) device_.sampling->budget = patient_budget;
    }
    timer_start_ = device_.streams.begin_operation(0, "the timer", nullptr).start;
    device_.streams.end_operation(0);
  }

  bool is_cut_short() const { return cut_short_; }

  Observation end() {
    if (pending_ && !cut_short_) {
      report_failure(device_.findings, *pending_);
      cut_short_ = true;  // some of the work was never done
    }
    const Clock stop = device_.streams.clock_of(0);
    if (!cut_short_) check_end(stop);

    Observation observation{.completed = !cut_short_,
                            .has_gaps = device_.has_gaps(),
                            .asked_for_units = device_.limits.has_told_its_units};
    for (const Found& found : device_.findings.all()) {
      constexpr int most_of_a_kind = 3;
      std::vector<Finding>& list = found.is_warning ? observation.warnings : observation.findings;
      if (std::ranges::count(list, found.finding.kind, &Finding::kind) < most_of_a_kind) {
        list.push_back(found.finding);
      }
    }
    if (device_.tally && observation.completed) {
      observation.counters = device_.tally->take(stop.modelled_time, device_.streams.host_waits);
    }
    return observation;
  }

  bool needs_portable_launches() const override { return true; }

  bool admits(const Call& call) override {
    if (!cut_short_ && is_before_timer(device_.streams.clock_of(call.stream))) {
      report_untimed({call.place, call.what},
                     "is on a non-blocking stream and may run before the timer starts; make that "
                     "stream wait for an event recorded on gpu.stream");
    }
    return !cut_short_;
  }

  hipError_t launch(const Call& call, const Launch& launch) override {
    if (!device_.launch(call, launch)) cut_short_ = true;
    return hipSuccess;
  }

  void host_wrote(std::uintptr_t address, const Place* place) override {
    const bool is_output = std::ranges::any_of(options_.outputs, [&](const auto& output) {
      return address - address_of(output.data()) < output.size();
    });
    if (is_output && is_before_timer(device_.streams.host_clock())) {
      report_untimed({place},
                     "writes the output before the timer starts; do the work on the device");
    }
  }

  void failed(const Failure& failure) override {
    if (failure.kind == Failure::Kind::call || failure.kind == Failure::Kind::misuse) {
      pending_ = failure;
      return;
    }
    if (failure.kind == Failure::Kind::launch && !cut_short_)
      report_failure(device_.findings, failure);
    cut_short_ = true;
  }

  void last_error_read(bool cleared) override {
    if (cleared) pending_.reset();
  }

  void refuse(const std::string& message) override { throw UserError(message); }

 private:
  bool is_before_timer(const Clock& clock) const { return clock[default_timeline] <= timer_start_; }

  void report_untimed(const Actor& actor, const char* how) {
    device_.findings.report(FindingKind::untimed_work, {actor},
                            [&] { return name_of(actor) + " " + how; });
  }

  void check_end(const Clock& stop) {
    for (const Operation* operation : device_.streams.unfinished_at(stop)) {
      report_untimed({operation->place, operation->what},
                     "is on a non-blocking stream and may still run when the timer stops; make "
                     "gpu.stream wait for an event recorded after it");
    }
    for (const std::span<const std::byte> bytes : options_.outputs) {
      Region* output = device_.memory.at(address_of(bytes.data()));
      if (output != nullptr) device_.check_result(*output);
    }
    // What a variant writes to scratch and never reads can only be meant as a result.
    for (auto& [begin, region] : device_.memory.regions()) {
      if (region.owned_by_harness && region.definedness.has_unread_store)
        device_.check_result(region);
    }
  }

  Device& device_;
  LaunchOptions options_{};
  Epoch timer_start_ = 0;
  bool cut_short_ = false;          // the rest of the launch function's work is skipped
  std::optional<Failure> pending_;  // left for the caller of the launch function
};

class EmulatedDevice final : public kstudy::Device {
 public:
  DeviceInfo info() override {
    return {.environment = {.backend = backend_name(),
                            .device = "kstudy emulator",
                            .architecture = "emulator",
                            .compute_units = static_cast<int>(Limits{}.compute_units)},
            .wave_size = wave_size_,
            .free_bytes = memory_.free_bytes()};
  }

  void set_wave_size(int lanes) override {
    if (lanes != 32 && lanes != 64) {
      throw UserError(fmt::format("the emulator has waves of 32 or 64 lanes, not {}", lanes));
    }
    wave_size_ = lanes;
  }

  int modelled_compute_units() override { return Limits::modelled_compute_units; }

  std::byte* allocate(const Allocation& allocation) override {
    const Region& region =
        memory_.allocate({.bytes = allocation.bytes,
                          .space = allocation.pinned ? Space::pinned : Space::device,
                          .name = fmt::format("buffer `{}`", allocation.name),
                          .owned_by_harness = true},
                         allocation.guard_before, allocation.guard_after);
    return reinterpret_cast<std::byte*>(region.begin);
  }

  void release(std::byte* base, const Allocation&) noexcept override {
    memory_.free(*memory_.at(address_of(base)));
  }

  void copy(std::byte* to, const std::byte* from, std::size_t bytes) override {
    if (bytes != 0) std::memcpy(overwrite(to, bytes), from, bytes);
  }

  void fill(std::byte* to, std::byte value, std::size_t bytes) override {
    // A sample's scratch may be larger than memory, and must not take room just to hold zeros.
    const bool whole_pages = value == std::byte{0} && address_of(to) % page_bytes == 0;
    const std::size_t dropped = whole_pages ? bytes / page_bytes * page_bytes : 0;
    if (dropped != 0) madvise(to, dropped, MADV_DONTNEED);
    if (bytes != 0)
      std::memset(overwrite(to, bytes) + dropped, static_cast<int>(value), bytes - dropped);
  }

  void repeat_start(std::byte* base, std::size_t bytes) override {
    memory_.at(address_of(base))->repeated_bytes = bytes;
  }

  std::uint64_t digest(std::span<const std::byte> bytes) override { return host_digest(bytes); }

  Observation observe(const std::function<void()>& launch, const LaunchOptions& options) override {
    auto& supervisor = dynamic_cast<VariantSupervisor&>(*runtime_.supervisor);
    runtime_.device.limits.wave_size = wave_size_;
    runtime_.forget();
    supervisor.begin(options);
    try {
      launch();
    } catch (...) {
      // A variant that gives up on a failed call knows less about the cause than the findings do.
      if (!supervisor.is_cut_short()) throw;
    }
    return supervisor.end();
  }

  Timer* timer() override { return nullptr; }

 private:
  // What a kernel left undefined there is so no longer. The range may take in the guards.
  std::byte* overwrite(std::byte* to, std::size_t bytes) {
    if (Region* region = memory_.near(address_of(to))) {
      const std::uintptr_t first = std::max(address_of(to), region->begin);
      const std::uintptr_t end = std::min(address_of(to) + bytes, region->begin + region->bytes);
      if (first < end) region->definedness.define(first - region->begin, end - first);
    }
    return to;
  }

  Runtime& runtime_ = runtime();
  Memory& memory_ = runtime_.device.memory;
  int wave_size_ = 32;
};

}  // namespace

std::unique_ptr<Supervisor> make_supervisor(Device& device) {
  return std::make_unique<VariantSupervisor>(device);
}

}  // namespace emulator

std::string backend_name() { return "cpu"; }

std::unique_ptr<Device> open_device(int index) {
  if (index != 0) throw UserError(fmt::format("the emulator has only device 0, not {}", index));
  return std::make_unique<emulator::EmulatedDevice>();
}

}  // namespace kstudy
