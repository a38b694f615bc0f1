// kstudy-emulator-cc: preprocesses a HIP file, translates it and compiles it with the hooks through
// which the emulator sees every access.
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <sstream>
#include <system_error>

#include "harness/backends/cpu/compiler/latches.hpp"
#include "harness/backends/cpu/compiler/prune.hpp"
#include "harness/backends/cpu/compiler/translate.hpp"

namespace {

using Words = std::vector<std::string>;

constexpr const char* usage =
    "usage: kstudy-emulator-cc g++ [FLAG...] (-c | -shared) IN.hip -o OUT [-MD -MF OUT.d]";

Words language_flags() { return {"-std=c++20", "-O0", "-fPIC", "-DKSTUDY_EMULATOR_CC"}; }

Words instrumentation_flags() {
  return {// A call before every load and store, and at the start of every basic block.
          "-fsanitize=thread,alignment", "-fsanitize-coverage=trace-pc",
          "--param=tsan-distinguish-volatile=1", "--param=tsan-instrument-func-entry-exit=0",
          // Without this, a struct that is passed to a function or returned from one has no hook.
          "-fno-elide-constructors",
          // Source lines, and the calls that led to them.
          "-g1", "-fno-omit-frame-pointer",
          // Blocks stay in source order, which is how diverged lanes find each other again.
          "-fstack-reuse=none",
          // A large local array must hit its fiber's guard page, not the next fiber.
          "-fstack-clash-protection", "-ffp-contract=off", "-fvisibility=hidden",
          "-Wno-unknown-pragmas", "-Wno-tsan", "-fno-plt"};
}

struct Command {
  Words compiler;  // with any launcher, such as ccache
  Words flags;
  Words dependency_flags;
  std::string input;
  std::string output;
  bool shared = false;
};

Command parse(const Words& words) {
  Command command;
  auto word = std::ranges::find_if(words, [](const std::string& w) { return w.starts_with('-'); });
  command.compiler.assign(words.begin(), word);
  const auto value = [&] {
    if (++word == words.end()) throw std::runtime_error(usage);
    return *word;
  };
  for (; word != words.end(); ++word) {
    const std::string& flag = *word;
    if (flag == "-c" || flag == "-shared") {
      command.shared = flag == "-shared";
    } else if (flag == "-o") {
      command.output = value();
    } else if (flag == "-MF" || flag == "-MT" || flag == "-MQ") {
      command.dependency_flags.insert(command.dependency_flags.end(), {flag, value()});
    } else if (flag.starts_with("-M")) {
      command.dependency_flags.push_back(flag);
    } else if (flag == "-I" || flag == "-D" || flag == "-isystem" || flag == "-include") {
      command.flags.insert(command.flags.end(), {flag, value()});
    } else if (flag.starts_with('-')) {
      command.flags.push_back(flag);
    } else {
      command.input = flag;
    }
  }
  if (command.compiler.empty() || command.input.empty() || command.output.empty()) {
    throw std::runtime_error(usage);
  }
  Words& dependencies = command.dependency_flags;
  if (!dependencies.empty() && std::ranges::count(dependencies, "-MT") == 0 &&
      std::ranges::count(dependencies, "-MQ") == 0) {
    dependencies.insert(dependencies.end(), {"-MQ", command.output});
  }
  return command;
}

// The compiler's messages go straight to the user.
bool succeeds(std::initializer_list<Words> parts) {
  std::vector<char*> arguments;
  for (const Words& part : parts) {
    for (const std::string& word : part) arguments.push_back(const_cast<char*>(word.c_str()));
  }
  arguments.push_back(nullptr);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(),
                            fmt::format("cannot start the compiler {}", arguments[0]));
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

struct TemporaryFile {
  std::string path;
  ~TemporaryFile() { unlink(path.c_str()); }
};

void rewrite_file(const std::string& path, std::string (*rewrite)(std::string_view)) {
  std::ostringstream source;
  source << std::ifstream(path).rdbuf();
  std::ofstream file(path);
  if (!(file << rewrite(source.view()) << std::flush))
    throw std::runtime_error("cannot write " + path);
}

bool compile(const Command& command) {
  const TemporaryFile translated{command.output + ".ii"};
  if (!succeeds({command.compiler,
                 command.flags,
                 language_flags(),
                 command.dependency_flags,
                 {"-E", "-x", "c++", command.input, "-o", translated.path}})) {
    return false;
  }
  rewrite_file(translated.path, kstudy::emulator::translate);

  const TemporaryFile assembly{command.output + ".s"};
  if (!succeeds({command.compiler,
                 command.flags,
                 language_flags(),
                 instrumentation_flags(),
                 {"-S", translated.path, "-o", assembly.path}})) {
    return false;
  }
  rewrite_file(assembly.path, [](std::string_view text) {
    return kstudy::emulator::prune_hooks(kstudy::emulator::add_latches(text));
  });

  // No -fsanitize here: the hooks come from the worker, not from a sanitizer's library.
  return succeeds({command.compiler,
                   command.shared ? Words{"-shared", "-Wl,-Bsymbolic"} : Words{"-c"},
                   {assembly.path, "-o", command.output}});
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return compile(parse({argv + 1, argv + argc})) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
