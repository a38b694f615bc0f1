// The command lines of `kstudy` and of its workers.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/flags/options.hpp"

namespace kstudy {

struct ListOptions {
  std::string study{};
  CompileOptions compile{};
};

struct NewOptions {
  std::string study{};
  std::string name{};
  std::string new_study{};
  CompileOptions compile{};
  std::vector<std::string> inputs{};
  std::vector<std::string> expected{};
};

struct CheckOptions {
  std::vector<std::string> files{};
  CompileOptions compile{};
  int wave = 0;  // 0: by the source
  std::vector<std::string> allowed{};
  std::optional<double> timeout{};
  std::string json{};
  std::vector<std::string> arguments{};  // the program's own
};

struct CcOptions {
  std::vector<std::string> arguments{};
};

struct ReportOptions {
  std::string file{};
  std::string format = "table";
  std::string output{};
};

struct CompareOptions {
  std::string old_file{};
  std::string new_file{};
  double threshold_percent = 3;
  bool strict = false;
  std::string format = "table";
};

struct MergeOptions {
  std::vector<std::string> files{};
  std::string output{};
};

using Command = std::variant<ListOptions, RunOptions, NewOptions, CheckOptions, CcOptions,
                             ReportOptions, CompareOptions, MergeOptions>;

// Both throw UserError, and return nothing once they have answered --help or --version.
std::optional<Command> parse_command(const std::vector<std::string>& arguments,
                                     const std::string& version);
std::optional<WorkerOptions> parse_worker_command(const std::vector<std::string>& arguments);

// The body of a main(): turns an exception into one line and exit status 2.
int exit_status_of(const std::function<int()>& program) noexcept;

}  // namespace kstudy
