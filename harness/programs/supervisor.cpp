// What a whole program links beside the emulator: it prints findings as they come, keeps a report
// with a result for each kernel, and decides the exit status.
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <utility>

#include "base/files.hpp"
#include "base/user_error.hpp"
#include "emulator/runtime/runtime.hpp"
#include "harness/programs/allowance.hpp"
#include "harness/programs/diagnostic.hpp"
#include "harness/programs/launch_watch.hpp"
#include "harness/programs/program_report.hpp"
#include "harness/programs/repeats.hpp"
#include "reports/counts.hpp"
#include "reports/json.hpp"
#include "reports/wording.hpp"

namespace kstudy::emulator {
namespace {

// Counting slows the machine, so a kernel's launches are counted only until it has run this many,
// or until one of them would take a GPU this long.
constexpr std::uint64_t counted_threads = 1 << 20;
constexpr double long_launch_nanoseconds = 1e5;

struct KernelRecord {
  KernelResources resources{.launches = 0};
  std::optional<Tally> tally{std::in_place};  // the device has it during a launch
  std::uint64_t threads = 0;
  double modelled_time = 0;
  bool is_counted = true;
  bool announced_as_slow = false;
};

// One for each of the device's findings.
struct Shown {
  std::string kernel;  // or host_result_name
  bool is_warning;
  std::uint64_t count;
};

// A finding that is held back.
struct Hang {
  std::string kernel;
  std::size_t finding = 0;
  const Operation* launch = nullptr;  // null if there is none
};

Finding with_count(const Found& found) {
  Finding finding = found.finding;
  if (found.count > 1) finding.message += fmt::format(" ({} times)", found.count);
  return finding;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// A program runs only once, so it cannot be counted on a device of the model's size.
std::string note_on_grid(const Counters& counters, const Limits& limits) {
  if (!limits.has_told_its_units || !counters.predicts_a_time()) return "";
  const Bottleneck& first = counters.bottlenecks[0];
  if (first.limit != Limit::small_grid || first.blocks % limits.compute_units != 0) return "";
  return fmt::format("no fault if the grid is sized by the device, which has {} compute units here",
                     limits.compute_units);
}

[[noreturn]] void leave(int status) {
  std::cout.flush();
  std::fflush(nullptr);
  _exit(status);
}

class ProgramSupervisor final : public Supervisor {
 public:
  explicit ProgramSupervisor(Device& device) : device_(device) {
    device.limits.assumed_compute_units = Limits::modelled_compute_units;
    unsetenv(report_variable);  // it is not for the program's children
    try {
      allowances_ = parse_allowances(variable(allow_variable));
    } catch (const UserError& error) {
      refuse(fmt::format("{}: {}", allow_variable, error.what()));
    }
    on_exit([](int status, void* self) { static_cast<ProgramSupervisor*>(self)->finish(status); },
            this);
  }

  bool needs_portable_launches() const override { return false; }
  bool admits(const Call& call) override {
    repeats_.note_work_on(call.stream);
    return true;
  }

  hipError_t launch(const Call& call, const Launch& launch) override {
    const std::string& name = launch.kernel->name;
    KernelRecord& kernel = kernels_[name];
    LaunchWatch watch(short_kernel_name(name), kernel.announced_as_slow);
    device_.progress = std::bind_front(&LaunchWatch::goes_on, &watch);
    const std::size_t earlier = device_.findings.all().size();
    const bool completed = run(kernel, call, launch);
    watch.erase_progress();

    if (LaunchWatch::is_out_of_time()) {
      const Actor launcher{call.place, "the launch"};
      device_.findings.report(FindingKind::timeout, {launcher}, [&] {
        return fmt::format("{} of {} was still running at the time limit", name_of(launcher),
                           short_kernel_name(name));
      });
    } else if (!completed && hang_.launch == nullptr) {
      hold_back_hang(name, earlier);
    }
    show_news(name);
    if (!completed || kernel.resources.launches == 1) save();
    return completed ? hipSuccess : abandon(earlier);
  }

  void host_wrote(std::uintptr_t address, const Place* place) override {
    const Region* region = device_.memory.near(address);
    if (!may_yet_release_hang() || region == nullptr || !region->host_can_access()) return;
    refuse(
        fmt::format("{}: the emulator cannot run a kernel that waits for later host code, as {} "
                    "seems to for {}",
                    location_text(device_.findings.all()[hang_.finding].finding),
                    short_kernel_name(hang_.kernel), name_of(Actor{place})));
  }

  void failed(const Failure& failure) override {
    if (failure.kind == Failure::Kind::misuse) {
      report_failure(device_.findings, failure);
    } else if (failure.kind != Failure::Kind::reported && !failure.status_is_used) {
      unnoticed_.push_back(failure);
    }
  }

  void last_error_read(bool) override { unnoticed_.clear(); }

  void call_ended() override { show_news(host_result_name); }

  void refuse(const std::string& message) override {
    refusal_ = message;
    save();
    std::fflush(stdout);
    fmt::print(stderr, "kstudy: {}\n", message);
    leave(2);
  }

 private:
  bool run(KernelRecord& kernel, const Call& call, const Launch& launch) {
    const unsigned block_threads = launch.block[0] * launch.block[1] * launch.block[2];
    kernel.resources = {
        .kernel = launch.kernel->name,
        .shared_bytes = launch.kernel->static_shared_bytes + launch.dynamic_shared_bytes,
        .block_threads = static_cast<int>(block_threads),
        .launches = kernel.resources.launches + 1};
    const auto execute = [&] { return device_.launch(call, launch); };
    if (!kernel.is_counted) return repeats_.run_or_recall(launch, execute);

    kernel.threads +=
        std::uint64_t{block_threads} * launch.grid[0] * launch.grid[1] * launch.grid[2];
    const double start = device_.streams.clock_of(call.stream).modelled_time;
    if (kernel.tally) kernel.tally->engines = {};
    device_.tally.swap(kernel.tally);
    const bool completed = repeats_.run(launch, execute);
    device_.tally.swap(kernel.tally);
    const double time = device_.streams.clock_of(call.stream).modelled_time - start;
    kernel.modelled_time += time;
    kernel.is_counted = kernel.threads < counted_threads && time < long_launch_nanoseconds;
    return completed;
  }

  // After a launch that a finding ended, what it left unwritten is no fault of its own. The program
  // goes on, and hears only of a failed assertion or a trap, as it would on a GPU.
  hipError_t abandon(std::size_t earlier_findings) {
    for (auto& [begin, region] : device_.memory.regions()) region.definedness = {};
    const std::deque<Found>& all = device_.findings.all();
    if (all.size() == earlier_findings || all.back().finding.kind != FindingKind::crash)
      return hipSuccess;
    return all.back().finding.message.find("assertion") != std::string::npos
               ? hipErrorAssert
               : hipErrorLaunchFailure;
  }

  // A kernel runs when it is launched, so one that waits for the host seems to hang. That is a
  // finding only if the host then waits for it without having written anything that it can see.
  void hold_back_hang(const std::string& kernel, std::size_t earlier_findings) {
    const std::deque<Found>& all = device_.findings.all();
    if (all.size() == earlier_findings || all.back().finding.kind != FindingKind::timeout) return;
    const bool host_has_a_way = std::ranges::any_of(device_.memory.regions(), [](const auto& each) {
      return each.second.host_can_access() && !each.second.freed;
    });
    if (!host_has_a_way) return;
    hang_ = {kernel, all.size() - 1, &device_.streams.operation_at(device_.streams.now)};
  }

  bool may_yet_release_hang() const {
    return hang_.launch != nullptr && !is_finishing_ &&
           device_.streams.host_clock()[hang_.launch->timeline] <= hang_.launch->start;
  }

  void report_unnoticed() {
    for (const Failure& failure : std::exchange(unnoticed_, {})) {
      report_failure(device_.findings, failure, ", and the program does not notice");
    }
  }

  void show_news(const std::string& kernel) {
    const std::deque<Found>& all = device_.findings.all();
    const std::size_t end = may_yet_release_hang() ? hang_.finding : all.size();
    if (shown_.size() == end) return;
    std::fflush(stdout);
    for (std::size_t i = shown_.size(); i < end; ++i) {
      const Found& found = all[i];
      const bool is_warning =
          found.is_warning || std::ranges::any_of(allowances_, [&](const Allowance& allowance) {
            return allowance.covers(found.finding);
          });
      fmt::print(stderr, "{}", diagnostic(with_count(found), is_warning));
      const bool was_held = hang_.launch != nullptr && i == hang_.finding;
      shown_.push_back(
          {was_held ? std::exchange(hang_, {}).kernel : kernel, is_warning, found.count});
    }
    save();
  }

  void warn_of_leaks() {
    std::map<Place, std::pair<std::size_t, std::size_t>> leaks;  // buffers and bytes
    for (const auto& [begin, region] : device_.memory.regions()) {
      if (region.allocated_at == nullptr || region.freed || !region.mapping) continue;
      ++leaks[*region.allocated_at].first;
      leaks[*region.allocated_at].second += region.bytes;
    }
    for (const auto& [place, leak] : leaks) {
      Finding where;
      if (!place.empty())
        where.sites = {{.source = {place[0].file, place[0].line}, .column = place[0].column}};
      leaks_.push_back(fmt::format(
          "{}: warning: leak: {} bytes in {} from this line {} never freed", location_text(where),
          leak.second, counted(leak.first, "buffer"), leak.second == 1 ? "is" : "are"));
      fmt::print(stderr, "{}\n", leaks_.back());
    }
  }

  void finish(int status) {
    if (getpid() != process_) return;  // a forked child
    const std::scoped_lock lock(runtime().mutex);
    std::fflush(stdout);
    is_finishing_ = true;
    report_unnoticed();
    show_news(host_result_name);
    const bool failed = std::ranges::count(shown_, false, &Shown::is_warning) != 0;
    // A program that gives up need not tidy up.
    if (status == 0) warn_of_leaks();
    for (std::size_t i = 0; i < shown_.size(); ++i) {
      const Found& found = device_.findings.all()[i];
      if (found.count == shown_[i].count) continue;
      fmt::print(stderr, "{}: note: this {} happened {} times in all\n",
                 location_text(found.finding), name_of(found.finding.kind), found.count);
    }
    for (const auto& [name, count] : repeats_.recalled()) {
      fmt::print(
          stderr, "kstudy: note: {} of {} had the same data as an earlier one, and {} not run\n",
          counted(count, "launch", "es"), short_kernel_name(name), count == 1 ? "was" : "were");
    }
    save();
    if (failed) leave(1);
  }

  // Whenever there is news, since the program may crash at any time.
  void save() const {
    if (report_file_.empty()) return;
    Report report{.warnings = leaks_};
    for (const auto& [name, kernel] : kernels_) {
      Result& result = result_for(report, name);
      result.resources = {kernel.resources};
      result.counters = kernel.tally.value_or(Tally{}).take(kernel.modelled_time);
      Counters& counters = *result.counters;
      counters.shape = result.problem.shape;
      // Nothing says what a program needs, so that is taken to be what it asks for.
      counters.bytes_needed =
          (counters.total.loads.ideal_sectors + counters.total.stores.ideal_sectors) * sector_bytes;
      result.note = note_on_grid(counters, device_.limits);
    }
    for (std::size_t i = 0; i < shown_.size(); ++i) {
      const Finding finding = with_count(device_.findings.all()[i]);
      if (shown_[i].is_warning) {
        report.warnings.push_back(headline(finding, true));
      } else {
        add_finding(report, shown_[i].kernel, finding);
      }
    }
    if (!refusal_.empty()) add_refusal(report, refusal_);
    for (Result& result : report.results)
      result.problem.wave = static_cast<int>(device_.limits.wave_size);
    write_atomically(report_file_, report_json(report));
  }

  Device& device_;
  pid_t process_ = getpid();
  std::string report_file_ = variable(report_variable);
  std::vector<Allowance> allowances_;
  std::map<std::string, KernelRecord> kernels_;
  std::vector<Shown> shown_;
  std::vector<Failure> unnoticed_;
  std::vector<std::string> leaks_;
  std::string refusal_;
  Repeats repeats_{device_.memory};
  Hang hang_;
  bool is_finishing_ = false;
};

}  // namespace

std::unique_ptr<Supervisor> make_supervisor(Device& device) {
  return std::make_unique<ProgramSupervisor>(device);
}

}  // namespace kstudy::emulator
