#include "emulator/driver/options.hpp"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

#include <set>

#include "base/user_error.hpp"
#include "emulator/driver/cache.hpp"

namespace kstudy::emulator {
namespace {

namespace fs = std::filesystem;

bool matches(const std::string& word, const std::string& pattern) {
  return llvm::Regex("^(" + pattern + ")$").match(word);
}

// Those that take a value, after a space or an equals sign.
constexpr const char* ignored_with_value =
    "--?(x|gencode|generate-code|code|gpu-code|ccbin|compiler-bindir|Xptxas|ptxas-options|Xcudafe|"
    "Xfatbin|Xnvlink|maxrregcount|cudart|rdc|relocatable-device-code|t|threads|diag-suppress|ftz|"
    "fmad|prec-div|prec-sqrt|rocm-path|hip-path|cuda-path|Werror|optimize|machine|dopt|keep-dir|"
    "split-compile|mllvm)";
constexpr const char* ignored =
    "-O.*|-G|-m64|-MP|-fPI[CE]|-f(no-)?gpu-.*|-m(no-)?(unsafe-fp-atomics|wavefrontsize64|cumode)|"
    "-ffast-math|-fpermissive|-fno-gnu-unique|-flto.*|-Wno-deprecated-gpu-targets|--?(lineinfo|"
    "generate-line-info|device-debug|use_fast_math|(expt-)?extended-lambda|expt-relaxed-constexpr|"
    "res-usage|resource-usage|forward-unknown-to-host-(compiler|linker)|allow-unsupported-compiler|"
    "hip-link|save-temps.*|keep|src-in-ptx|source-in-ptx|restrict|d?lto|link|disable-warnings|"
    "extra-device-vectorization)";
constexpr const char* refused = "-E|-S|-MM?|--?(ptx|cubin|fatbin|genco|lib|run)";
constexpr const char* vendor_libraries =
    "cuda|cudadevrt|culibos|nvidia-ml|nvToolsExt|amdhip64|roctx64|"
    "(cudart|(cu|hip|roc)(blas|blas[Ll]t|fft|rand|solver|sparse))(_static)?";

// A toolkit's runtime headers must not hide the emulator's.
bool is_toolkit(const fs::path& folder) {
  return fs::exists(folder / "crt/host_defines.h") || fs::exists(folder / "hip/amd_detail");
}

bool calls_openmp(const std::string& source) {
  const std::string text = contents_of(source);
  return llvm::Regex("omp_(get_thread_num|set_num_threads)").match(text) &&
         !llvm::Regex("# *if[^\n]*(OMP|OPENMP)").match(text);
}

Words split_list(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef> items;
  llvm::SplitString(list, items, ", \"");
  return {items.begin(), items.end()};
}

Words words_in_file(const std::string& file) {
  if (!fs::is_regular_file(file)) throw UserError(file + " is not a file");
  llvm::BumpPtrAllocator storage;
  llvm::StringSaver saver(storage);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(contents_of(file), saver, words);
  return {words.begin(), words.end()};
}

class Parser {
 public:
  explicit Parser(Words words) : words_(std::move(words)) {}

  Options parse() {
    while (next_ < words_.size()) {
      word_ = words_[next_++];
      if (!word_.starts_with('-')) {
        add_input();
      } else if (matches(word_, refused)) {
        throw UserError(word_ + " is not supported: kstudy cc makes objects and programs only");
      } else if (!own_flag() && !output_flag() && !source_flag() && !matches(word_, ignored) &&
                 !link_flag()) {
        other_flag();
      }
    }
    return options_;
  }

 private:
  // Whether the word is one of these flags, which then has its value in `value_`. A flag of one
  // letter may have it attached.
  bool takes(const std::string& flags) {
    const std::size_t equals = word_.find('=');
    if (matches(word_, flags)) {
      if (next_ == words_.size()) throw UserError(word_ + " needs a value");
      value_ = words_[next_++];
    } else if (equals != std::string::npos && matches(word_.substr(0, equals), flags)) {
      value_ = word_.substr(equals + 1);
    } else if (matches(word_.substr(0, 2), "-[IDULlo]") && matches(word_.substr(0, 2), flags)) {
      value_ = word_.substr(2);
    } else {
      return false;
    }
    return true;
  }

  void take_next(const Words& more) {
    words_.insert(words_.begin() + static_cast<std::ptrdiff_t>(next_), more.begin(), more.end());
  }

  void add_input() {
    if (!fs::is_regular_file(word_)) throw UserError(word_ + " is not a file");
    const bool is_binary = matches(word_, R"(.*\.(o|obj|a|so(\.[0-9]+)*))");
    (is_binary ? options_.link_words : options_.sources).push_back(word_);
  }

  bool own_flag() {
    if (takes("--headers")) {
      options_.headers = fs::weakly_canonical(value_);
    } else if (takes("--runtime")) {
      options_.runtime = fs::absolute(value_);
    } else if (takes("--wave")) {
      if (!matches(value_, "32|64")) throw UserError("--wave is 32 or 64, not " + value_);
      options_.wave_size = std::stoi(value_);
    } else if (takes("--?(arch|gpu-architecture|offload-arch|amdgpu-target|cuda-gpu-arch)")) {
      // Any other target leaves it to the source.
      if (!options_.wave_size && matches(value_, "gfx.*")) options_.wave_size = 64;
      if (!options_.wave_size && matches(value_, "(sm|compute)_.*")) options_.wave_size = 32;
    } else {
      return false;
    }
    return true;
  }

  bool output_flag() {
    if (matches(word_, "-c|--compile|-dc|--device-c")) {
      options_.compile_only = true;
    } else if (matches(word_, "-dlink|--device-link")) {
      options_.device_link = true;
    } else if (matches(word_, "--?shared")) {
      options_.shared = true;
    } else if (matches(word_, "-g[123]?|-ggdb|--debug")) {
      options_.debug = true;
    } else if (matches(word_, "--version|-V")) {
      options_.version = true;
    } else if (matches(word_, "-MM?D")) {
      options_.writes_depfile = true;
    } else if (takes("-MF")) {
      options_.depfile = value_;
    } else if (takes("-M[TQ]")) {
      options_.depfile_target = value_;
    } else if (takes("-o|--output-file")) {
      options_.output = value_;
    } else {
      return false;
    }
    return true;
  }

  bool source_flag() {
    Words& flags = options_.compile_flags;
    if (takes("-I|--include-path|-isystem")) {
      if (!is_toolkit(value_))
        flags.insert(flags.end(), {word_ == "-isystem" ? word_ : "-I", value_});
    } else if (takes("-D|--define-macro")) {
      flags.push_back("-D" + value_);
    } else if (takes("-U")) {
      flags.push_back("-U" + value_);
    } else if (takes("-include|--pre-include")) {
      flags.insert(flags.end(), {"-include", value_});
    } else if (takes("--?std")) {
      // The emulator's own headers need C++17.
      flags.push_back(matches(value_, ".*(98|03|0x|11|14)") ? "-std=c++17" : "-std=" + value_);
    } else if (takes("--?default-stream|-fgpu-default-stream")) {
      if (value_ == "per-thread") flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
    } else if (takes("-Xclang")) {
      flags.insert(flags.end(), {"-Xclang", value_});
    } else if (takes("-Xcompiler|--compiler-options")) {
      take_next(split_list(value_));
    } else if (takes("-optf|--options-file")) {
      if (!options_files_.insert(value_).second) throw UserError(value_ + " is given twice");
      take_next(words_in_file(value_));
    } else {
      return false;
    }
    return true;
  }

  bool link_flag() {
    Words& words = options_.link_words;
    if (takes("-l|--library")) {
      // Clang's code for OpenMP needs clang's library.
      if (!matches(value_, vendor_libraries))
        words.push_back(value_ == "gomp" ? "-fopenmp" : "-l" + value_);
    } else if (takes("-L|--library-path")) {
      words.push_back("-L" + value_);
    } else if (takes("-Xlinker|--linker-options")) {
      words.push_back("-Wl," + value_);
    } else if (matches(word_, "-Wl,.*|-rdynamic")) {
      words.push_back(word_);
    } else {
      return false;
    }
    return true;
  }

  // The rest are clang's to take or refuse.
  void other_flag() {
    // nvcc's -Werror has a value, and clang's has none.
    const bool lone_werror =
        word_ == "-Werror" && (next_ == words_.size() || !matches(words_[next_], "[a-z][a-z,-]*"));
    if (!lone_werror && takes(ignored_with_value)) return;
    options_.compile_flags.push_back(word_);
    if (matches(word_, "-pthread|-fopenmp(=.*)?|-fsanitize=.*|--coverage"))
      options_.link_words.push_back(word_);
  }

  Words words_;
  std::size_t next_ = 0;
  std::string word_;
  std::string value_;
  std::set<std::string> options_files_;
  Options options_;
};

}  // namespace

Options parse_options(Words words) {
  Options options = Parser(std::move(words)).parse();
  if (options.version) return options;
  if (options.headers.empty()) throw UserError("--headers is missing; call this as `kstudy cc`");
  if (options.device_link && !options.sources.empty()) {
    throw UserError("-dlink takes objects; compile " + options.sources[0] + " with -dc first");
  }
  if (options.sources.empty() && (options.compile_only || options.link_words.empty())) {
    throw UserError("there is no file to compile");
  }
  if (options.compile_only && options.sources.size() > 1 && !options.output.empty()) {
    throw UserError(fmt::format("-c with -o takes one source, not {}", options.sources.size()));
  }
  // `kstudy check` has no flag for it.
  if (llvm::any_of(options.sources, calls_openmp)) {
    options.compile_flags.emplace_back("-fopenmp");
    options.link_words.emplace_back("-fopenmp");
  }
  return options;
}

int wave_size_of(const Words& sources) {
  const llvm::Regex hip_header("^ *# *include *[<\"](hip|rocprim)/", llvm::Regex::Newline);
  const llvm::Regex hip_call("hip(Malloc|Memcpy|LaunchKernel|DeviceSynchronize)");
  const llvm::Regex cuda_header("^ *# *include *[<\"]cuda", llvm::Regex::Newline);
  const bool is_hip = llvm::any_of(sources, [&](const std::string& source) {
    const std::string text = contents_of(source);
    if (cuda_header.match(text)) return source.ends_with(".hip") && hip_header.match(text);
    return source.ends_with(".hip") || hip_header.match(text) || hip_call.match(text);
  });
  return is_hip ? 64 : 32;
}

}  // namespace kstudy::emulator
