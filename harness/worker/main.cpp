// A worker: one back end with its variants. `kstudy` starts it with --serve; without that it
// checks variants by itself.
#include <fmt/core.h>
#include <sys/prctl.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ext/stdio_filebuf.h>
#include <istream>

#include "base/user_error.hpp"
#include "harness/flags/command_line.hpp"
#include "harness/worker/job_runner.hpp"
#include "harness/worker/plan.hpp"
#include "reports/names.hpp"

namespace kstudy {
namespace {

// Opens the file and the device when a request first needs them.
class Worker {
 public:
  Worker(const WorkerOptions& options, Listener listener)
      : options_(options.run), listener_(std::move(listener)), files_(options.run) {
    replacements_ = load_variants(options.libraries);
  }

  Device& device() {
    if (!device_) {
      device_ = open_device(options_.device);
      if (options_.once) device_->stay_out_of_profiles();
    }
    return *device_;
  }

  Plan plan() {
    Plan plan = make_plan(options_, device(), files_);
    plan.warnings.insert(plan.warnings.end(), replacements_.begin(), replacements_.end());
    return plan;
  }

  void run(const Job& job) {
    if (!runner_) runner_.emplace(device(), options_, files_, listener_);
    try {
      runner_->run(job);
    } catch (const std::bad_alloc&) {
      throw UserError(fmt::format("{} {} is too large: memory ran out", job.study,
                                  shape_text(job.problem.shape)));
    }
  }

 private:
  const RunOptions& options_;
  Listener listener_;
  UserFiles files_;
  std::vector<std::string> replacements_;
  std::unique_ptr<Device> device_;
  std::optional<JobRunner> runner_;
};

Message answer(Worker& worker, const Message& request) {
  if (std::holds_alternative<WantCatalog>(request)) return make_catalog();
  if (std::holds_alternative<WantPlan>(request)) return worker.plan();
  if (const Job* job = std::get_if<Job>(&request)) {
    worker.run(*job);
  } else {
    worker.device();
  }
  return Done{};
}

int serve(const WorkerOptions& options) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGPIPE, SIG_IGN);  // a variant that prints to a closed pipe has not crashed
  const auto send = [](const Message& message) {
    std::fflush(stdout);  // what a kernel printed must outlive a later crash
    std::clearerr(stdout);
    if (!send_message(worker_socket, message)) std::_Exit(2);
  };
  __gnu_cxx::stdio_filebuf<char> socket(worker_socket, std::ios::in);
  std::istream requests(&socket);
  try {
    Worker worker(options, send);
    for (std::string line; std::getline(requests, line);) send(answer(worker, parse_message(line)));
  } catch (const DeviceLost&) {
    return 1;
  } catch (const DeviceError&) {
    throw;  // not the user's doing: `kstudy` tries again with a new worker
  } catch (const std::exception& error) {
    send(Refusal{error.what()});
    return 2;
  }
  return 0;
}

void print_verdict(const Result& result) {
  fmt::print("{}: {} {} {}{}{}\n", name_of(result.status), result.study, result.variant,
             case_id(result.problem), result.reason.empty() ? "" : ": ", result.reason);
  for (const Finding& finding : result.findings) {
    fmt::print("  {}: {}\n", name_of(finding.kind), finding.message);
  }
}

int run_alone(const WorkerOptions& options) {
  bool passed = false;
  bool failed = false;
  Worker worker(options, [&](const Message& message) {
    if (const Result* result = std::get_if<Result>(&message)) {
      print_verdict(*result);
      passed |= result->status == Status::passed;
      failed |= result->status == Status::failed;
    }
  });
  try {
    for (const Job& job : worker.plan().jobs) worker.run(job);
  } catch (const DeviceLost&) {
    return 1;
  }
  if (!passed && !failed) throw UserError("nothing ran: every variant was skipped");
  return failed ? 1 : 0;
}

}  // namespace
}  // namespace kstudy

int main(int argc, char** argv) {
  using namespace kstudy;
  return exit_status_of([&] {
    const std::optional<WorkerOptions> options = parse_worker_command({argv + 1, argv + argc});
    if (!options) return 0;
    return options->serve ? serve(*options) : run_alone(*options);
  });
}
