#include "harness/cli/check_command.hpp"

#include <fmt/chrono.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "base/files.hpp"
#include "base/input.hpp"
#include "base/work_folder.hpp"
#include "harness/cli/build_info.hpp"
#include "harness/cli/installation.hpp"
#include "harness/cli/interrupt.hpp"
#include "harness/cli/process.hpp"
#include "harness/cli/repeat.hpp"
#include "harness/cli/source_paths.hpp"
#include "harness/programs/allowance.hpp"
#include "harness/programs/diagnostic.hpp"
#include "harness/programs/program_report.hpp"
#include "harness/programs/summary.hpp"
#include "reports/explain.hpp"
#include "reports/json.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Words compiler_command(const Words& arguments) {
  if (!fs::exists(emulator_compiler())) {
    throw UserError(
        "this build of kstudy has no compiler for the emulator, which needs clang and LLVM");
  }
  Words command{emulator_compiler(), "--headers", include_folder(), "--runtime", program_runtime()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

// Returns only if it fails.
std::string become(Words command) {
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execv(arguments[0], arguments.data());
  return fmt::format("cannot start {}: {}", command[0], std::strerror(errno));
}

void build(const CheckOptions& options, const fs::path& program) {
  Words arguments{"-o", program};
  if (options.wave != 0) arguments.push_back(fmt::format("--wave={}", options.wave));
  if (!options.compile.standard.empty()) arguments.push_back("-std=" + options.compile.standard);
  for (const std::string& folder : options.compile.include_folders)
    arguments.push_back("-I" + folder);
  for (const std::string& macro : options.compile.defines) arguments.push_back("-D" + macro);
  for (const std::string& file : options.files) {
    open_input(file);
    arguments.push_back(file.starts_with('-') ? "./" + file : file);
  }
  if (Process(compiler_command(arguments)).wait() != 0) {
    throw UserError(joined(options.files) + " cannot be built for the emulator");
  }
}

struct Ending {
  int wait_status = 0;
  bool timed_out = false;
};

// The program has this one's streams and terminal. When it is to stop, it first gets a signal at
// which it reports what the running kernel has found.
Ending run(const Words& command, std::optional<double> timeout) {
  const pid_t child = fork();
  if (child < 0) throw UserError(fmt::format("cannot start the program: {}", std::strerror(errno)));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    fmt::print(stderr, "kstudy: {}\n", become(command));
    _exit(127);
  }
  constexpr double grace_seconds = 2;
  const auto start = std::chrono::steady_clock::now();
  std::optional<double> signalled_at;
  Ending ending;
  while (waitpid(child, &ending.wait_status, WNOHANG) == 0) {
    const std::chrono::duration<double> age = std::chrono::steady_clock::now() - start;
    if (signalled_at) {
      if (age.count() > *signalled_at + grace_seconds) kill(child, SIGKILL);
    } else if (caught_signal != 0 || (timeout && age.count() > *timeout)) {
      ending.timed_out = caught_signal == 0;
      kill(child, ending.timed_out ? SIGALRM : SIGTERM);
      signalled_at = age.count();
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return ending;
}

bool has_finding(const Report& report, FindingKind kind) {
  return std::ranges::any_of(report.results, [&](const Result& result) {
    return std::ranges::count(result.findings, kind, &Finding::kind) != 0;
  });
}

bool has_status(const Report& report, Status status) {
  return std::ranges::count(report.results, status, &Result::status) != 0;
}

// A failure of the program that its own report does not account for.
std::optional<Finding> failure_of(const Ending& ending, const Report& report) {
  if (ending.timed_out) {
    if (has_finding(report, FindingKind::timeout)) return std::nullopt;
    return Finding{FindingKind::timeout, "the program was still running at the time limit"};
  }
  if (caught_signal != 0 || ending.wait_status == 0 || has_status(report, Status::skipped)) {
    return std::nullopt;
  }
  const std::string message = "the program ended with " + ending_text(ending.wait_status);
  if (!WIFEXITED(ending.wait_status)) return Finding{FindingKind::crash, message};
  if (has_status(report, Status::failed)) return std::nullopt;
  return Finding{FindingKind::wrong_result, message};
}

void describe(Report& report, const std::string& name, const Words& command) {
  report.environment = {.backend = "cpu",
                        .device = "kstudy emulator",
                        .architecture = "emulator",
                        .version = project_version,
                        .commit = build_commit,
                        .date = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
                        .command = shell_command(command),
                        .suite = "custom"};
  for (Result& result : report.results) {
    result.study = name;
    if (result.status == Status::failed) result.repeat = report.environment.command;
  }
  explain(report);
  attach_sources(report);
}

void require_safe_destination(const CheckOptions& options) {
  if (options.json.empty()) return;
  require_writable(options.json);
  for (const std::string& file : options.files) {
    std::error_code absent;
    if (fs::equivalent(file, options.json, absent))
      throw UserError("--json would overwrite " + file);
  }
}

}  // namespace

int check_command(const CheckOptions& options, const Words& command) {
  const std::string allowed = joined(options.allowed, ",");
  parse_allowances(allowed);
  require_safe_destination(options);
  catch_interrupts();

  const WorkFolder work(cache_folder() / "emulator/work");
  const std::string name = fs::path(options.files.front()).stem();
  const fs::path program = work.path / name;
  const fs::path report_file = work.path / (name + ".json");
  build(options, program);

  if (!allowed.empty()) setenv(allow_variable, allowed.c_str(), 1);
  setenv(report_variable, report_file.c_str(), 1);
  Words program_command{program};
  program_command.insert(program_command.end(), options.arguments.begin(), options.arguments.end());
  const Ending ending = run(program_command, options.timeout);

  Report report = fs::exists(report_file) ? read_report(report_file) : Report{};
  if (const std::optional<Finding> failure = failure_of(ending, report)) {
    fmt::print(stderr, "{}\n", headline(*failure, false));
    add_finding(report, host_result_name, *failure);
  }
  const bool refused = has_status(report, Status::skipped);
  report.partial = refused || ending.timed_out || caught_signal != 0;
  describe(report, name, command);
  fmt::print(stderr, "{}", summary(report));
  if (!options.json.empty()) write_atomically(options.json, report_json(report));

  if (caught_signal != 0) return 128 + caught_signal;
  return refused ? 2 : has_status(report, Status::failed) ? 1 : 0;
}

int cc_command(const CcOptions& options) {
  throw UserError(become(compiler_command(options.arguments)));
}

}  // namespace kstudy
