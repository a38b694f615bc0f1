#include "emulator/driver/compiler.hpp"

#include <fmt/core.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>

#include <fstream>
#include <set>

#include "base/depfile.hpp"
#include "base/files.hpp"
#include "base/user_error.hpp"
#include "emulator/driver/clang.hpp"
#include "emulator/driver/folders.hpp"
#include "emulator/driver/host_code.hpp"
#include "emulator/driver/joining.hpp"
#include "emulator/driver/leniency.hpp"

namespace kstudy::emulator {
namespace {

namespace fs = std::filesystem;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words gpu_language_flags(int wave_size) {
  // clang-format off
  const Words amd{"-x", "hip", "--offload-arch=gfx90a", "-nogpuinc", "-nogpulib",
                  "--rocm-path=/nonexistent", "--no-gpu-bundle-output"};
  const Words nvidia{"-x", "cuda", "--cuda-gpu-arch=sm_80", "--cuda-feature=+ptx78", "-nocudainc",
                     "-nocudalib", "--cuda-path=/nonexistent", "-Xclang", "-target-sdk-version=12.0"};
  return (wave_size == 64 ? amd : nvidia) + Words{
      "-fuse-cuid=none",
      "-Xclang", "-fcuda-allow-variadic-functions",  // CUB's traits declare some
      "-Xclang", "-fno-cxx-modules"};  // or a precompiled header merges host and device overloads
  // clang-format on
}

Words bitcode_flags(const std::string& source) {
  return {"-emit-llvm", "-Xclang", "-emit-llvm-bc", source};
}

// Not -MD, which clang 22 does not pass on to HIP's device pass.
Words output_flags(const std::string& file) {
  Words words{"-S", "-o", file};
  for (const std::string& word :
       Words{"-dependency-file", file + ".d", "-MT", "output", "-sys-header-deps"}) {
    words = words + Words{"-Xclang", word};
  }
  return words;
}
Words inputs_of(const std::string& file) { return parse_depfile(contents_of(file + ".d")); }

// To nvcc such a file is plain C++, which may define its own `min` or `float2`.
bool looks_like_host_code(const std::string& source) {
  return llvm::Regex(R"(\.(cpp|cc|cxx)$)").match(source) &&
         !llvm::Regex(R"(__(global|device|host|constant)__|<<<|\.(cuh?|hip)[">]|thrust/|cub/)")
              .match(contents_of(source));
}

Words host_pass_flags() {
  // Clang registers kernels only if it has a fat binary, which embed() then replaces.
  return {"--cuda-host-only",         "-fPIC",   "-Xclang",
          "-fcuda-include-gpubinary", "-Xclang", "/dev/null"};
}

bool has_undefined_symbols(const llvm::Module& device) {
  return llvm::any_of(device.global_values(), [](const llvm::GlobalValue& value) {
    constexpr unsigned shared_memory = 3;  // `extern __shared__` is never defined
    return value.isDeclaration() && !value.use_empty() &&
           value.getAddressSpace() != shared_memory &&
           !llvm::Regex("^(llvm\\.|__|_ZTV)").match(value.getName());
  });
}

std::unique_ptr<llvm::Module> read_bitcode(const fs::path& file, llvm::LLVMContext& context) {
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module = llvm::parseIRFile(file.string(), error, context);
  if (!module) throw UserError("cannot read what clang wrote: " + error.getMessage().str());
  return module;
}

}  // namespace

Compiler::Compiler(const Options& options, const Cache& cache)
    : options_(options),
      cache_(cache),
      folders_(source_folders(options.headers)),
      wave_size_(options.wave_size ? *options.wave_size : wave_size_of(options.sources)) {
  flags_ = Words{"-std=c++20",
                 "-DKSTUDY_BACKEND_CPU",
                 "-Wno-unknown-warning-option",
                 "-isystem",
                 options.headers / "kstudy/backends/cpu",
                 "-isystem",
                 link_libraries(cache.folder(), folders_)} +
           // nvcc accepts these.
           Words{"-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal"} +
           options.compile_flags + Words{"-I", options.headers};
}

fs::path Compiler::fresh_file() const {
  static int files_made = 0;
  return cache_.work() / std::to_string(++files_made);
}

Compiler::Passes Compiler::run_passes(const Words& flags, const Words& host_words,
                                      const Words& device_words) {
  Passes passes{{fresh_file()}, {fresh_file()}};
  const auto start = [&](const std::string& file, const Words& words) {
    return Clang(gpu_language_flags(wave_size_) + flags + words + output_flags(file),
                 file + ".log");
  };
  Clang device = start(passes.device.file,
                       Words{"--cuda-device-only", "-w"} + device_pass_flags() + device_words);
  Clang host = start(passes.host.file, host_pass_flags() + host_words);
  const bool host_succeeded = host.succeeds();
  const bool device_succeeded = device.succeeds();
  // Both see all of the source, so one's messages are enough.
  const std::string messages = (host_succeeded && !device_succeeded ? device : host).messages();
  if (!host_succeeded || !device_succeeded) throw BuildFailed{messages};
  fmt::print(stderr, "{}", messages);

  passes.warned = !messages.empty();
  passes.host.inputs = inputs_of(passes.host.file);
  passes.device.inputs = inputs_of(passes.device.file);
  return passes;
}

// Without the flags that cannot change it, so that projects share it.
Compiler::Passes Compiler::precompiled_prelude(const Words& all_flags) {
  const llvm::Regex irrelevant("^-[DWw]");
  const llvm::Regex library_macro("^-D(_|NDEBUG|KSTUDY)");
  Words flags;
  for (auto flag = all_flags.begin(); flag != all_flags.end(); ++flag) {
    if (*flag == "-I" || *flag == "-include") {
      ++flag;
    } else if (!irrelevant.match(*flag) || library_macro.match(*flag)) {
      flags.push_back(*flag);
    }
  }
  const fs::path prelude = options_.headers / "kstudy/backends/cpu/emulator/prelude.h";
  const Words recipe = gpu_language_flags(wave_size_) + flags + device_pass_flags() +
                       host_pass_flags() + Words{Clang::identity()};
  const auto host = cache_.find(recipe + Words{"host"});
  const auto device = cache_.find(recipe + Words{"device"});
  if (host && device) return {*host, *device};

  const Words words{"-I",      options_.headers,     "-w",       "-Xclang", "-emit-pch",
                    "-Xclang", "-fno-pch-timestamp", "-include", prelude,   "/dev/null"};
  const Passes made = run_passes(flags, words, words);
  return {cache_.keep(recipe + Words{"host"}, made.host),
          cache_.keep(recipe + Words{"device"}, made.device)};
}

Compiler::Passes Compiler::gpu_bitcode(const std::string& source, const Words& flags) {
  const Passes prelude = precompiled_prelude(flags);
  const auto words = [&](const Product& header) {
    // The cache has compared the contents of the headers, where clang would compare their dates.
    return Words{"-Xclang",   "-include-pch", "-Xclang",
                 header.file, "-Xclang",      "-fno-validate-pch"} +
           bitcode_flags(source);
  };
  for (Leniency leniency(cache_.work());;) {
    try {
      Passes passes = run_passes(flags + leniency.flags(), debug_flags() + words(prelude.host),
                                 words(prelude.device));
      passes.host.inputs = passes.host.inputs + prelude.host.inputs + prelude.device.inputs;
      return passes;
    } catch (const BuildFailed& failure) {
      if (!leniency.relax(failure.messages)) throw;
    }
  }
}

Compiler::Passes Compiler::host_bitcode(const std::string& source, const Words& flags) {
  const Words language = source.ends_with(".c") ? Words{"-x", "c", "-std=gnu17"} : Words{};
  const std::string file = fresh_file();
  const bool warned = run_clang(flags + language + debug_flags() + Words{"-fPIC"} +
                                    bitcode_flags(source) + output_flags(file),
                                file + ".log");
  return {.host = {file, inputs_of(file)}, .warned = warned};
}

Compiler::Passes Compiler::bitcode(const std::string& source, const Words& flags) {
  if (source.ends_with(".c")) return host_bitcode(source, flags);
  if (wave_size_ == 64 || !looks_like_host_code(source)) return gpu_bitcode(source, flags);
  try {
    return host_bitcode(source, flags);
  } catch (const BuildFailed&) {
    return gpu_bitcode(source, flags);  // its headers may hold kernels
  }
}

Compiler::Passes Compiler::bitcode(const std::string& source) {
  try {
    return bitcode(source, flags_);
  } catch (const BuildFailed& failure) {
    const Words more = last_resort(options_.compile_flags, wave_size_, failure.messages);
    try {
      if (!more.empty()) return bitcode(source, flags_ + more);
    } catch (const BuildFailed&) {  // NOLINT(bugprone-empty-catch): the first errors stand
    }
    throw BuildFailed{failure.messages + remark_on(failure.messages)};
  }
}

// A new header in one of the user's folders would hide one of the same name further along the path.
Words Compiler::with_rivals(const Words& inputs, const std::string& source) const {
  std::vector<fs::path> folders{fs::path(source).parent_path()};
  for (std::size_t i = 1; i < options_.compile_flags.size(); ++i) {
    if (options_.compile_flags[i - 1] == "-I") folders.emplace_back(options_.compile_flags[i]);
  }
  std::set<std::string> all;
  for (const fs::path input : inputs) {
    if (!fs::is_regular_file(input)) continue;
    all.insert(input);
    for (const fs::path& folder : folders) {
      const fs::path rival = folder / input.filename();
      if (input.has_extension() && !fs::exists(rival)) all.insert(rival);
    }
  }
  return {all.begin(), all.end()};
}

Product Compiler::compile(const std::string& source) {
  const Words recipe = gpu_language_flags(wave_size_) + flags_ + debug_flags() +
                       Words{source, digest_of(contents_of(source)), fs::current_path(),
                             Clang::identity(), digest_of(contents_of("/proc/self/exe"))};
  if (const std::optional<Product> product = cache_.find(recipe)) return *product;

  const Passes passes = bitcode(source);
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> host = read_bitcode(passes.host.file, context);
  instrument(*host, folders_, llvm::any_of(flags_, [](const std::string& flag) {
    return llvm::Regex("^-D(CUDA|HIP)_API_PER_THREAD_DEFAULT_STREAM").match(flag);
  }));
  if (!passes.device.file.empty()) {
    const std::unique_ptr<llvm::Module> device = read_bitcode(passes.device.file, context);
    add_provenance(*host, {fs::current_path(), source, options_.compile_flags, wave_size_,
                           has_undefined_symbols(*device)});
    embed(*host, lower(*device, folders_));
  }
  if (!options_.debug) llvm::StripDebugInfo(*host);

  const Product product{fresh_file(),
                        with_rivals(passes.host.inputs + passes.device.inputs, source)};
  if (!(std::ofstream(product.file) << emit_object(*host) << std::flush)) {
    throw UserError("cannot write " + product.file.string());
  }
  // The cache would lose the warnings.
  return passes.warned ? product : cache_.keep(recipe, product);
}

}  // namespace kstudy::emulator
