#include <fmt/core.h>

#include "harness/cli/build_info.hpp"
#include "harness/cli/catalog_commands.hpp"
#include "harness/cli/check_command.hpp"
#include "harness/cli/interrupt.hpp"
#include "harness/cli/report_commands.hpp"
#include "harness/cli/run_command.hpp"
#include "harness/flags/command_line.hpp"

namespace kstudy {
namespace {

struct Dispatch {
  const std::vector<std::string>& words;

  int operator()(const ListOptions& o) const { return list_command(o); }
  int operator()(const RunOptions& o) const { return run_command(o, words); }
  int operator()(const NewOptions& o) const { return new_command(o); }
  int operator()(const CheckOptions& o) const { return check_command(o, words); }
  int operator()(const CcOptions& o) const { return cc_command(o); }
  int operator()(const ReportOptions& o) const {
    return report_command(o.file, o.format, o.output);
  }
  int operator()(const CompareOptions& o) const { return compare_command(o); }
  int operator()(const MergeOptions& o) const {
    return merge_command({o.files.begin(), o.files.end()}, o.output);
  }
};

}  // namespace
}  // namespace kstudy

int main(int argc, char** argv) {
  using namespace kstudy;
  return exit_status_of([&] {
    const std::vector<std::string> words(argv, argv + argc);
    const std::optional<Command> command = parse_command(
        {words.begin() + 1, words.end()}, fmt::format("{} ({})", project_version, build_commit));
    try {
      return command ? std::visit(Dispatch{words}, *command) : 0;
    } catch (const Interrupted&) {
      return 128 + caught_signal;
    }
  });
}
