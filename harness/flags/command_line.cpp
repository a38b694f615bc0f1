#include "harness/flags/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "base/user_error.hpp"
#include "harness/flags/flag_values.hpp"
#include "harness/flags/unknown_name.hpp"

namespace kstudy {
namespace {

using Names = std::vector<std::string>;

// Adds flags to one command, under one heading of its help.
struct Flags {
  CLI::App& app;
  std::string heading = "Options";

  CLI::Option* value(const std::string& flag, const std::string& form, const std::string& help,
                     const std::function<void(const std::string&)>& take) const {
    const auto take_each = [=](const CLI::results_t& values) {
      for (const std::string& value : values) {
        if (value.empty()) throw UserError(flag + " needs a value that is not empty");
        take(value);
      }
      return true;
    };
    return app.add_option(flag, take_each, help)->type_name(form)->group(heading);
  }

  CLI::Option* text(const std::string& flag, const std::string& form, const std::string& help,
                    std::string& target) const {
    return value(flag, form, help, [&target](const std::string& text) { target = text; });
  }

  CLI::Option* texts(const std::string& flag, const std::string& form, const std::string& help,
                     Names& target) const {
    return value(flag, form, help, [&target](const std::string& text) { target.push_back(text); })
        ->take_all();
  }

  CLI::Option* choice(const std::string& flag, const Names& choices, const std::string& help,
                      std::string& target) const {
    return value(flag, CLI::detail::join(choices, "|"), help,
                 [=, &target](const std::string& text) {
                   require_known(flag, text, choices);
                   target = text;
                 });
  }

  template <class Number>
  CLI::Option* number(const std::string& flag, std::uint64_t least, std::uint64_t most,
                      const std::string& help, Number& target) const {
    return value(flag, "N", help, [=, &target](const std::string& text) {
      target = parse_whole_number(flag, text, least, most);
    });
  }

  CLI::Option* on(const std::string& flag, const std::string& help, bool& target) const {
    return app.add_flag(flag, target, help)->group(heading);
  }
};

// What a worker can do by itself.
void add_worker_flags(CLI::App& app, RunOptions& o) {
  app.add_option("STUDY", o.studies, "Studies to run; all that fit the other flags if none");

  const Flags variants{app, "Variants"};
  variants.texts("--variant", "NAME", "Only this variant; repeatable", o.variants);
  variants.on("--sweep", "Also run each variant's declared configurations", o.sweep);

  const Flags cases{app, "Cases"};
  CLI::Option* suite =
      cases.choice("--suite", {"default", "check", "speed", "huge"}, "Which cases", o.suite);
  CLI::Option* shape =
      cases
          .value("--shape", "RxC", "A shape such as 1000x37, in place of a suite; repeatable",
                 [&o](const std::string& text) { o.shapes.push_back(parse_shape(text)); })
          ->take_all()
          ->excludes(suite);
  CLI::Option* dtype = cases.texts("--dtype", "TYPE", "Element type; repeatable", o.dtypes);
  cases.texts("--op", "OP", "Operation, such as sum; repeatable", o.ops);
  CLI::Option* values = cases.texts("--values", "KIND", "Kind of input; repeatable", o.values);
  cases.number("--offset", 0, 4096, "Move each buffer N elements off alignment", o.offset);
  cases.number("--stagger", 0, 4096, "Move each buffer N elements further than the one before",
               o.stagger);
  cases
      .value("--param", "NAME=VALUE", "A parameter of the study, such as axes=0,2,1; repeatable",
             [&o](const std::string& text) {
               const auto [name, value] = parse_assignment("--param", text);
               o.params[name].push_back(value);
             })
      ->take_all();
  cases.text("--input", "FILE.npy", "Run on this array", o.input)
      ->excludes(suite)
      ->excludes(shape)
      ->excludes(dtype)
      ->excludes(values);
  cases.text("--output", "FILE.npy", "Save the result of a variant that passed", o.output);
  cases.number("--seed", 0, UINT64_MAX, "Seed of the inputs (1)", o.seed);

  const Flags device{app, "Device"};
  device.number("--device", 0, 1023, "Which GPU (0)", o.device);
  device.value("--wave", "32|64", "Lanes in a wave, on the emulator",
               [&o](const std::string& text) {
                 require_known("--wave", text, Names{"32", "64"});
                 o.wave = std::stoi(text);
               });
  device.choice("--memory", {"device", "pinned"}, "Where the buffers live", o.memory);
  device.number("--max-elements", 1, UINT64_MAX, "Largest case to emulate (33554432)",
                o.max_elements);
  device.on("--once", "Launch one variant once on one case, for a profiler", o.once);
}

// What needs `kstudy` around the worker.
void add_run_flags(CLI::App& app, RunOptions& o) {
  add_worker_flags(app, o);

  const Flags variants{app, "Variants"};
  variants.texts("--with", "FILE.hip", "Compile and add a variant or study; repeatable", o.with);
  variants.text("--baseline", "NAME", "The variant that speed-ups are over", o.baseline);

  const Flags device{app, "Device"};
  device.choice("--backend", {"auto", "amd", "nvidia", "cpu"},
                "Where to run; auto takes a GPU if there is one", o.backend);
  device.on("--emulate", "Add the emulator's findings and counters to a GPU run", o.emulate);
  device.number("--jobs", 1, 1024, "Emulator workers and compilers at once", o.jobs);
  device.value("--timeout", "SECONDS", "Limit for one launch", [&o](const std::string& text) {
    o.timeout = parse_number("--timeout", text, 0.001, 1e6);
  });

  const Flags report{app, "Timing and report"};
  report.choice("--cache", {"cold", "hot"}, "State of the cache at a timed launch", o.cache);
  report.on("--no-timing", "Check only", o.no_timing);
  report.value("--shard", "I/N", "Run the Ith of N parts of the cases, from 1",
               [&o](const std::string& text) { o.shard = parse_shard(text); });
  report.text("--json", "FILE", "Save the report", o.json);
}

// Names the nearest flag or command for the first argument that was neither.
[[noreturn]] void refuse_extra(const CLI::App& app, const std::string& argument) {
  Names known;
  if (argument.starts_with('-')) {
    for (const CLI::Option* option : app.get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    throw UserError(unknown_name("flag", argument.substr(0, argument.find('=')), known));
  }
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  throw UserError(known.empty() ? fmt::format("unexpected argument '{}'; see --help", argument)
                                : unknown_name("command", argument, known));
}

// Returns false after --help or --version.
bool parse(CLI::App& app, const Names& arguments) {
  try {
    app.parse(Names(arguments.rbegin(), arguments.rend()));
    return true;
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return false;
  } catch (const CLI::ParseError& error) {
    const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
    if (const Names extra = app.remaining(true); !extra.empty()) refuse_extra(command, extra[0]);
    throw UserError(fmt::format("{}; see --help", error.what()));
  }
}

}  // namespace

std::optional<Command> parse_command(const Names& arguments, const std::string& version) {
  CLI::App app("Which GPU kernel is right, which is fastest, and why.", "kstudy");
  app.set_version_flag("--version", "kstudy " + version);
  app.require_subcommand(1);
  app.footer(
      "Exit status: 0 nothing failed; 1 a variant failed or regressed; 2 bad arguments,\n"
      "bad input, a back end that cannot start, or nothing ran.");
  Command chosen;
  const auto add = [&](const char* name, const char* help, auto& options) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&chosen, &options] { chosen = options; });
  };

  ListOptions list;
  Flags{add("list", "Show the studies and their variants", list)}.text("STUDY", "", "Only this one",
                                                                       list.study);
  RunOptions run;
  add_run_flags(add("run", "Check the variants and, on a GPU, time them", run), run);

  NewOptions created;
  const Flags new_flags{add("new", "Write NAME.hip, a working variant to edit", created)};
  new_flags.text("STUDY", "", "The study that it belongs to", created.study)->required();
  new_flags.text("NAME", "", "Its name", created.name)->required();

  ReportOptions report;
  const Flags report_flags{add("report", "Render a saved report", report)};
  report_flags.text("FILE", "", "A report from run --json", report.file)->required();
  report_flags.choice("--format", {"table", "markdown", "csv", "html", "gbench"}, "How (table)",
                      report.format);
  report_flags.text("-o,--output", "FILE", "Where (standard output)", report.output);

  CompareOptions compare;
  const Flags compare_flags{add("compare", "Say what changed between two reports", compare)};
  compare_flags.text("OLD", "", "The earlier report", compare.old_file)->required();
  compare_flags.text("NEW", "", "The later one", compare.new_file)->required();
  compare_flags.value("--threshold", "PERCENT", "The slowdown that counts as a regression (3)",
                      [&](const std::string& text) {
                        compare.threshold_percent = parse_number("--threshold", text, 0, 1e6);
                      });

  MergeOptions merge;
  CLI::App& merge_app = add("merge", "Join the reports of a sharded run", merge);
  merge_app.add_option("FILE", merge.files, "The parts")->required();
  Flags{merge_app}.text("-o,--output", "FILE", "The joined report", merge.output)->required();

  return parse(app, arguments) ? std::optional(chosen) : std::nullopt;
}

std::optional<WorkerOptions> parse_worker_command(const Names& arguments) {
  CLI::App app("Checks variants in this one process, with no timing, and prints each verdict.");
  WorkerOptions options;
  options.serve = !arguments.empty() && arguments.front() == "--serve";
  if (options.serve) {
    app.add_flag("--serve");
    add_run_flags(app, options.run);
  } else {
    add_worker_flags(app, options.run);
    options.run.no_timing = true;
  }
  Flags{app, "Variants"}.texts("--load", "FILE.so", "Add compiled variants; repeatable",
                               options.libraries);
  return parse(app, arguments) ? std::optional(options) : std::nullopt;
}

int exit_status_of(const std::function<int()>& program) noexcept {
  const auto complain = [](std::string_view message) {
    std::fflush(stdout);
    std::fputs("kstudy: ", stderr);
    // A name may hold a line break or a terminal's escape code.
    for (const unsigned char c : message) std::fputc(c < ' ' || c == 0x7f ? '?' : c, stderr);
    std::fputc('\n', stderr);
    return 2;
  };
  try {
    const int status = program();
    const bool printed = std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
    return printed ? status : complain("cannot write to standard output");
  } catch (const std::bad_alloc&) {
    return complain("out of memory; try a smaller case");
  } catch (const std::exception& error) {
    return complain(error.what());
  }
}

}  // namespace kstudy
