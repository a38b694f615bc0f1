// kstudy-emulator-cc: compiles and links HIP and CUDA for the emulator. Users call it as `kstudy
// cc`.
#include <fmt/core.h>
#include <llvm/Config/llvm-config.h>

#include "base/files.hpp"
#include "base/user_error.hpp"
#include "emulator/driver/clang.hpp"
#include "emulator/driver/compiler.hpp"
#include "emulator/driver/joining.hpp"

namespace kstudy::emulator {
namespace {

namespace fs = std::filesystem;

std::string make_word(const std::string& file) {
  std::string word;
  for (const char letter : file) {
    if (letter == ' ' || letter == '#') word += '\\';
    if (letter == '$') word += '$';
    word += letter;
  }
  return word;
}

void write_depfile(const Options& options, const std::string& output, const Words& inputs) {
  if (!options.writes_depfile) return;
  std::string rule =
      (options.depfile_target.empty() ? make_word(output) : options.depfile_target) + ':';
  for (const std::string& input : inputs) {
    if (fs::exists(input)) rule += " \\\n  " + make_word(input);
  }
  write_atomically(
      options.depfile.empty() ? fs::path(output).replace_extension(".d").string() : options.depfile,
      rule + '\n');
}

// A kernel that still lacks something says so when it is launched.
Words with_joined_device_code(const Options& options, const Words& words, const Cache& cache) {
  std::optional<Joined> joined = join_sources(options, words, cache.work());
  if (!joined) return words;
  try {
    const Product product = Compiler(joined->options, cache).compile(joined->options.sources[0]);
    joined->other_link_words.insert(joined->other_link_words.begin(), product.file);
    return joined->other_link_words;
  } catch (const BuildFailed& failure) {
    fmt::print(stderr, "{}kstudy cc: warning: files that share device code do not compile as one\n",
               failure.messages);
    return words;
  }
}

void link(const Options& options, Words words, const std::string& output, const Cache& cache) {
  words.insert(words.end(), options.link_words.begin(), options.link_words.end());
  words = with_joined_device_code(options, words, cache);
  // A library keeps its own kernels and inline functions, whatever else is loaded.
  if (options.shared) words.insert(words.end(), {"-shared", "-Wl,-Bsymbolic"});
  if (!options.runtime.empty()) {
    words.insert(words.end(), {"-Wl,--no-as-needed", options.runtime, "-Xlinker", "-rpath",
                               "-Xlinker", options.runtime.parent_path()});
  }
  words.insert(words.end(), {"-o", output});
  run_clang(words, cache.work() / "link.log");
}

void build(const Options& options) {
  const Cache cache;
  if (options.device_link) {  // the real link joins device code, so nothing is left for this one
    const std::string output = options.output.empty() ? "a_dlink.o" : options.output;
    run_clang({"-x", "c", "-c", "/dev/null", "-o", output}, cache.work() / "link.log");
    return;
  }
  Compiler compiler(options, cache);
  if (options.compile_only) {
    for (const std::string& source : options.sources) {
      const Product product = compiler.compile(source);
      const std::string output =
          options.output.empty() ? fs::path(source).stem().string() + ".o" : options.output;
      write_atomically(output, contents_of(product.file));
      write_depfile(options, output, product.inputs);
    }
    return;
  }
  Words objects;
  Words inputs;
  for (const std::string& source : options.sources) {
    const Product product = compiler.compile(source);
    objects.push_back(product.file);
    inputs.insert(inputs.end(), product.inputs.begin(), product.inputs.end());
  }
  const std::string output = options.output.empty() ? "a.out" : options.output;
  link(options, objects, output, cache);
  write_depfile(options, output, inputs);
}

}  // namespace
}  // namespace kstudy::emulator

int main(int argc, char** argv) {
  using namespace kstudy::emulator;
  try {
    const Options options = parse_options({argv + 1, argv + argc});
    if (options.version) {
      fmt::print("kstudy cc, on clang {}\n", LLVM_VERSION_STRING);
    } else {
      build(options);
    }
    return 0;
  } catch (const BuildFailed& failure) {
    std::fputs(failure.messages.c_str(), stderr);
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kstudy cc: %s\n", error.what());
    return 2;
  }
}
