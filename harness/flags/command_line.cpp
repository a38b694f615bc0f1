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

void add_compiler_flags(const Flags& files, CompileOptions& o) {
  files.texts("-I", "FOLDER", "Look for headers there too; repeatable", o.include_folders);
  files
      .value("-D", "NAME[=VALUE]", "Define a macro; repeatable",
             [&o](const std::string& text) {
               if (!is_identifier(text.substr(0, text.find_first_of("=("))) ||
                   text.find_first_of("\r\n") != text.npos) {
                 throw UserError(
                     fmt::format("-D needs NAME or NAME=VALUE on one line, not '{}'", text));
               }
               o.defines.push_back(text);
             })
      ->take_all();
  files.choice("--std", {"c++17", "c++20"}, "The language standard (c++20)", o.standard);
}

void add_compile_flags(CLI::App& app, CompileOptions& o) {
  const Flags files{app, "Your files"};
  files.texts("--with", "FILE", "Compile and add a variant, a study or a plain source; repeatable",
              o.with);
  add_compiler_flags(files, o);
}

void add_wave_flag(const Flags& flags, const std::string& help, int& wave) {
  flags.value("--wave", "32|64", help, [&wave](const std::string& text) {
    require_known("--wave", text, Names{"32", "64"});
    wave = std::stoi(text);
  });
}

void add_timeout_flag(const Flags& flags, const std::string& help, std::optional<double>& seconds) {
  flags.value("--timeout", "SECONDS", help, [&seconds](const std::string& text) {
    seconds = parse_number("--timeout", text, 0.001, 1e6);
  });
}

void add_check_flags(CLI::App& app, CheckOptions& o) {
  app.add_option("FILE", o.files, "The program's sources")->required();
  const Flags flags{app};
  add_wave_flag(flags, "32 as on NVIDIA, 64 as on AMD; by default, by the source", o.wave);
  flags.texts("--allow", "KIND[:FILE[:LINE]]", "Make these findings warnings; repeatable",
              o.allowed);
  add_timeout_flag(flags, "Limit for the whole program", o.timeout);
  flags.text("--json", "FILE", "Save the report", o.json);
  add_compiler_flags(flags, o.compile);
  app.footer(
      "Arguments after -- are the program's own.\n"
      "Exit status: 0 the program exited with 0 and nothing was found; 1 a finding, or the\n"
      "program failed; 2 it cannot be built or emulated.");
}

// Comes after add_compile_flags, and so sees every -D.
void add_tuned_macro(RunOptions& o, const std::string& text) {
  const TunedMacro macro = parse_tuned_macro(text);
  const auto defines_it = [&](const std::string& d) { return split(d, '=').front() == macro.name; };
  if (std::ranges::count(o.tune, macro.name, &TunedMacro::name) > 0 ||
      std::ranges::any_of(o.compile.defines, defines_it)) {
    throw UserError(fmt::format("{} is set twice; give it one --tune and no -D", macro.name));
  }
  o.tune.push_back(macro);
}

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
  for (CLI::Option* files :
       {cases.texts("--input", "FILE",
                    "Run on this .npy array; with --expected, repeatable and also NAME=FILE.npy, "
                    ".npz or .safetensors",
                    o.inputs),
        cases.texts("--expected", "FILE", "The right outputs, for the arrays study; repeatable",
                    o.expected)}) {
    files->excludes(suite)->excludes(shape)->excludes(dtype)->excludes(values);
  }
  const auto tolerance = [&](const char* flag, const char* help, std::optional<double>& target) {
    cases
        .value(
            flag, "X", help,
            [=, &target](const std::string& text) { target = parse_number(flag, text, 0, 1e300); })
        ->needs("--expected");
  };
  tolerance("--rtol", "Relative tolerance of --expected; by default, by type", o.rtol);
  tolerance("--atol", "Absolute tolerance, likewise", o.atol);
  cases.text("--output", "FILE", "Save the outputs of a variant that passed, as .npy or .npz",
             o.output);
  cases.number("--seed", 0, UINT64_MAX, "Seed of the inputs (1)", o.seed);

  const Flags device{app, "Device"};
  device.number("--device", 0, 1023, "Which GPU (0)", o.device);
  add_wave_flag(device, "Lanes in a wave, on the emulator", o.wave);
  device.choice("--memory", {"device", "pinned"}, "Where the buffers live", o.memory);
  device.number("--max-elements", 1, UINT64_MAX, "Largest case to emulate (33554432)",
                o.max_elements);
  device.on("--once", "Launch one variant once on one case, for a profiler", o.once);
}

// What needs `kstudy` around the worker.
void add_run_flags(CLI::App& app, RunOptions& o) {
  add_worker_flags(app, o);

  const Flags variants{app, "Variants"};
  add_compile_flags(app, o.compile);
  variants
      .value("--tune", "NAME=A,B,C", "Build and rank each combination of these macros; repeatable",
             [&o](const std::string& text) { add_tuned_macro(o, text); })
      ->take_all();
  variants.text("--baseline", "NAME", "The variant that speed-ups are over", o.baseline);

  const Flags device{app, "Device"};
  device.choice("--backend", {"auto", "amd", "nvidia", "cpu"},
                "Where to run; auto takes a GPU if there is one", o.backend);
  device.on("--emulate", "Add the emulator's findings and counters to a GPU run", o.emulate);
  device.number("--jobs", 1, 1024, "Emulator workers and compilers at once", o.jobs);
  add_timeout_flag(device, "Limit for one launch", o.timeout);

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
  CLI::App& list_app = add("list", "Show the studies and their variants", list);
  Flags{list_app}.text("STUDY", "", "Only this one", list.study);
  add_compile_flags(list_app, list.compile);

  RunOptions run;
  add_run_flags(add("run", "Check the variants and, on a GPU, time them", run), run);

  NewOptions created;
  const Flags new_flags{add("new", "Write a variant or a study to edit", created)};
  CLI::Option* of_study =
      new_flags.text("STUDY", "", "The study that it belongs to", created.study);
  of_study->needs(
      new_flags.text("NAME", "", "Its name, for NAME.hip; or NAME.cu, for CUDA", created.name));
  new_flags.text("--study", "NAME", "Write a whole study, in the folder NAME", created.new_study)
      ->excludes(of_study);
  new_flags.texts("--input", "FILE", "For the arrays study: its inputs; repeatable",
                  created.inputs);
  new_flags.texts("--expected", "FILE", "And its outputs; repeatable", created.expected);
  add_compile_flags(new_flags.app, created.compile);

  CheckOptions check;
  add_check_flags(
      add("check", "Run a CUDA or HIP program on the emulator, and find its faults", check), check);
  CcOptions cc;
  add("cc", "Compile for the emulator, in place of nvcc or hipcc", cc)
      .footer("It takes their usual flags, and --wave 32|64. Its programs check themselves.");

  ReportOptions report;
  const Flags report_flags{add("report", "Render a saved report", report)};
  report_flags.text("FILE", "", "A report from run --json", report.file)->required();
  report_flags.choice("--format", {"table", "markdown", "csv", "html", "gbench", "junit"},
                      "How (table)", report.format);
  report_flags.text("-o,--output", "FILE", "Where (standard output)", report.output);

  CompareOptions compare;
  const Flags compare_flags{add("compare", "Say what changed between two reports", compare)};
  compare_flags.text("OLD", "", "The earlier report", compare.old_file)->required();
  compare_flags.text("NEW", "", "The later one", compare.new_file)->required();
  compare_flags.value("--threshold", "PERCENT", "The slowdown that counts as a regression (3)",
                      [&](const std::string& text) {
                        compare.threshold_percent = parse_number("--threshold", text, 0, 1e6);
                      });
  compare_flags.on(
      "--strict",
      "Also fail for a higher modelled cost, and for a result that vanished or is now skipped",
      compare.strict);
  compare_flags.choice("--format", {"table", "markdown"}, "How (table)", compare.format);

  MergeOptions merge;
  CLI::App& merge_app = add("merge", "Join the reports of a sharded run", merge);
  merge_app.add_option("FILE", merge.files, "The parts")->required();
  Flags{merge_app}.text("-o,--output", "FILE", "The joined report", merge.output)->required();

  // What belongs to the compiler or to the user's program is passed on unread.
  auto end = arguments.end();
  if (arguments.size() > 1 && arguments[0] == "cc" && arguments[1] != "--help") {
    end = arguments.begin() + 1;
    cc.arguments.assign(end, arguments.end());
  } else if (!arguments.empty() && arguments[0] == "check") {
    end = std::ranges::find(arguments, "--");
    if (end != arguments.end()) check.arguments.assign(end + 1, arguments.end());
  }
  return parse(app, {arguments.begin(), end}) ? std::optional(chosen) : std::nullopt;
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
  Flags{app, "Variants"}
      .value("--load", "FILE.so", "Add compiled variants; repeatable",
             [&](const std::string& text) { options.libraries.push_back(parse_library(text)); })
      ->take_all();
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
