// `kstudy run`: arguments -> plan -> workers -> report.
#include "harness/cli/run_command.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <set>
#include <thread>

#include "base/files.hpp"
#include "harness/arrays/array_files.hpp"
#include "harness/cli/backend_choice.hpp"
#include "harness/cli/build_info.hpp"
#include "harness/cli/compile.hpp"
#include "harness/cli/emulate.hpp"
#include "harness/cli/interrupt.hpp"
#include "harness/cli/repeat.hpp"
#include "harness/cli/source_paths.hpp"
#include "reports/explain.hpp"
#include "reports/json.hpp"
#include "reports/table.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored) ||
         fs::absolute(a).lexically_normal() == fs::absolute(b).lexically_normal();
}

void require_safe_destinations(const RunOptions& options) {
  Words taken = options.compile.with;
  for (const Words& values : {options.inputs, options.expected}) {
    std::ranges::transform(values, std::back_inserter(taken), file_in);
  }
  for (const std::string& destination : {options.output, options.json}) {
    if (destination.empty()) continue;
    for (const std::string& other : taken) {
      if (!same_file(destination, other)) continue;
      throw UserError(
          fmt::format("writing {} would overwrite {}, which this run also uses; "
                      "choose another name",
                      destination, other));
    }
    require_writable(destination);
    taken.push_back(destination);
  }
}

// A back end with the user's files compiled for it.
struct Runner {
  Runner(Backend backend, const RunOptions& options, const Words& command,
         const std::vector<int>& emulated_waves) {
    const auto lanes = [&](unsigned most) {
      return options.jobs > 0 ? options.jobs
                              : std::clamp(std::thread::hardware_concurrency(), 1U, most);
    };
    const bool emulated = backend.name == "cpu";
    for (const int wave : emulated ? emulated_waves : std::vector{0}) {
      backend.wave = wave;
      const Compiled more = compile_user_files(options.compile, options.tune, backend, lanes(16));
      compiled.ruled_out = more.ruled_out;
      for (const Library& library : more.libraries) {
        if (std::ranges::count(compiled.libraries, library.path, &Library::path) != 0) continue;
        compiled.libraries.push_back(library);
      }
    }
    Words worker = worker_command(backend, compiled.libraries);
    worker.insert(worker.end(), command.begin() + 2, command.end());
    // A GPU is timed with nothing else on it.
    supervisor = {worker, emulated ? lanes(8) : 1, emulated, options.timeout};
  }

  Compiled compiled;
  Supervisor supervisor;
};

void describe_run(Environment& environment, const Backend& backend, const RunOptions& options,
                  const Words& command) {
  environment.backend = backend.name;
  if (environment.device.empty()) environment.device = "unknown";  // it ended before the plan
  environment.host_compiler = host_toolchain().compiler;
  environment.device_compiler = backend.compiler;
  const auto is_flag = [](const std::string& word) { return word.starts_with('-'); };
  environment.flags =
      shell_command({std::ranges::find_if(backend.compile, is_flag), backend.compile.end()});
  environment.version = project_version;
  environment.commit = build_commit;
  environment.date = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  environment.command = shell_command(command);
  const bool own_cases = !options.shapes.empty() || options.has_files();
  environment.suite = own_cases ? "custom" : options.suite.empty() ? "default" : options.suite;
  environment.seed = options.seed;
  environment.shard = options.shard;
}

// Fills in `plan` and `outcomes` as it goes, so that an interrupted run has what was finished.
void run_jobs(const Backend& backend, const RunOptions& options, const Words& command, Plan& plan,
              std::vector<JobOutcome>& outcomes) {
  const auto [compiled, supervisor] = Runner(backend, options, command, options.emulated_waves());
  std::optional<Supervisor> emulator;
  if (options.emulate && !supervisor.emulated) {
    const auto waves = backend.name == "amd" ? std::vector{32, 64} : std::vector{32};
    emulator = Runner(choose_backend("cpu"), options, command, waves).supervisor;
    emulator->timeout_seconds.reset();  // --timeout was chosen for the GPU
  }
  auto worker = std::make_unique<WorkerLink>(supervisor.worker_command);
  plan = worker->ask<Plan>(WantPlan{});
  const bool shares_cases = !options.tune.empty() && options.output.empty();
  const std::size_t parts = shares_cases ? supervisor.lanes : 1;
  plan.jobs = split_by_variants(plan.jobs, parts);
  supervisor.run(plan.jobs, std::move(worker), outcomes);
  for (std::size_t i = 0; i < outcomes.size(); i += parts) {
    add_ruled_out(outcomes[i + parts - 1], std::span(plan.jobs).subspan(i, parts),
                  compiled.ruled_out);
  }
  if (!emulator) return;

  std::vector<Job> jobs;
  jobs.reserve(outcomes.size());
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    Job& job = jobs.emplace_back(emulated_job(plan.jobs[i], outcomes[i]));
    if (options.expected.empty()) continue;
    job.sampled = false;  // only the files have the parameters
    if (element_count(job.problem.shape) <= options.max_elements) continue;
    job.variants.clear();
    plan.warnings.emplace_back(
        "the arrays are too large for --emulate; --max-elements raises the limit");
  }
  std::vector<JobOutcome> emulated;
  emulator->run(jobs, nullptr, emulated);
  for (std::size_t i = 0; i < outcomes.size(); ++i) add_emulation(outcomes[i], emulated[i]);
}

}  // namespace

int run_command(const RunOptions& options, const Words& command) {
  require_safe_destinations(options);
  const Backend backend = choose_backend(options.backend);
  catch_interrupts();

  Plan plan;
  std::vector<JobOutcome> outcomes;
  Report report;
  std::exception_ptr failure;
  try {
    run_jobs(backend, options, command, plan, outcomes);
  } catch (const Interrupted&) {
    report.partial = true;
  } catch (const UserError&) {
    report.partial = true;
    failure = std::current_exception();
  }

  report.environment = plan.environment;
  describe_run(report.environment, backend, options, command);
  report.baselines = plan.baselines;
  report.warnings = plan.warnings;
  for (JobOutcome& outcome : outcomes) {
    std::ranges::move(outcome.results, std::back_inserter(report.results));
    std::ranges::move(outcome.warnings, std::back_inserter(report.warnings));
  }
  std::set<std::string> said;
  std::erase_if(report.warnings,
                [&](const std::string& text) { return !said.insert(text).second; });
  if (failure && report.results.empty()) std::rethrow_exception(failure);
  for (Result& result : report.results) {
    relocate_sources(result);
    if (result.status != Status::failed) continue;
    result.repeat = repeat_command(command.front(), backend.name, options, result);
  }
  const auto count = [&](Status status) {
    return std::ranges::count(report.results, status, &Result::status);
  };
  if (!options.output.empty() && count(Status::passed) == 0) {
    report.warnings.push_back(options.output + " was not written, since no variant passed");
  }
  explain(report);
  attach_sources(report);

  // The file comes first: a closed pipe must not cost the report. If the disk fails, the table
  // stays.
  try {
    if (!options.json.empty()) write_atomically(options.json, report_json(report));
  } catch (const UserError&) {
    failure = std::current_exception();
  }
  fmt::print("{}", render_table(report));

  if (failure) std::rethrow_exception(failure);
  if (report.partial) return 128 + caught_signal;
  if (count(Status::failed) > 0) return 1;
  if (count(Status::passed) > 0) return 0;
  throw UserError(report.results.empty()
                      ? "nothing ran: this shard has no cases"
                      : "nothing ran: every variant was skipped: " + report.results.front().reason);
}

}  // namespace kstudy
