#include "emulator/driver/compiler.hpp"

#include <fmt/core.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include <fstream>
#include <set>

#include "base/depfile.hpp"
#include "base/user_error.hpp"
#include "emulator/driver/clang.hpp"
#include "emulator/driver/host_code.hpp"

namespace kstudy::emulator {
namespace {

namespace fs = std::filesystem;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words target_flags(int wave_size) {
  if (wave_size == 64) {
    return {"-x",
            "hip",
            "--offload-arch=gfx90a",
            "-nogpuinc",
            "-nogpulib",
            "-fuse-cuid=none",
            "--rocm-path=/nonexistent",
            "--no-gpu-bundle-output"};
  }
  return {"-x",
          "cuda",
          "--cuda-gpu-arch=sm_80",
          "-nocudainc",
          "-nocudalib",
          "-fuse-cuid=none",
          "--cuda-path=/nonexistent",
          "--cuda-feature=+ptx78",
          "-Xclang",
          "-target-sdk-version=12.0"};
}

Words host_pass_flags() {
  // Clang registers kernels only if it has a fat binary, which embed() then replaces.
  return {"--cuda-host-only",         "-O0",     "-fPIC",    "-gline-tables-only", "-Xclang",
          "-fcuda-include-gpubinary", "-Xclang", "/dev/null"};
}

std::vector<fs::path> toolkit_roots() {
  std::vector<fs::path> roots;
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "ROCM_PATH", "CONDA_PREFIX"}) {
    if (const char* root = std::getenv(name)) roots.emplace_back(root);
  }
  if (const auto nvcc = llvm::sys::findProgramByName("nvcc")) {
    roots.push_back(fs::canonical(*nvcc).parent_path().parent_path());
  }
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/rocm"});
  return roots;
}

// A folder of links to the installed CUB, Thrust and rocPRIM, without the runtime headers that lie
// beside them. Those in /usr/include need none.
fs::path link_libraries(const fs::path& cache, SourceFolders& folders) {
  std::vector<fs::path> libraries;
  std::string key;
  const std::vector<fs::path> roots = toolkit_roots();
  for (const char* name : {"cub", "thrust", "cuda", "nv", "rocprim"}) {
    for (std::size_t i = 0; i < 2 * roots.size(); ++i) {
      const fs::path library = roots[i / 2] / (i % 2 == 0 ? "include/cccl" : "include") / name;
      if (!fs::is_directory(library)) continue;
      key += libraries.emplace_back(fs::canonical(library));
      break;
    }
  }
  const fs::path links = cache / ("libraries-" + digest_of(key));
  std::error_code made_already;
  fs::create_directory(links, made_already);
  for (const fs::path& library : libraries) {
    fs::create_directory_symlink(library, links / library.filename(), made_already);
    folders.library_folders.push_back(library);
  }
  folders.library_folders.push_back(links);
  return links;
}

SourceFolders source_folders(const fs::path& headers) {
  SourceFolders folders{{headers / "kstudy/backends/cpu"},
                        {"/usr/include", "/usr/lib", "/usr/local/include",
                         fs::path(Clang::path).parent_path().parent_path()}};
  for (const fs::directory_entry& entry : fs::directory_iterator(headers / "kstudy")) {
    if (entry.path().stem() != "ops") folders.library_folders.push_back(entry.path());
  }
  return folders;
}

std::unique_ptr<llvm::Module> read_bitcode(const fs::path& file, llvm::LLVMContext& context) {
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module = llvm::parseIRFile(file.string(), error, context);
  if (!module) throw UserError("cannot read what clang wrote: " + error.getMessage().str());
  return module;
}

}  // namespace

Compiler::Compiler(const Options& options, const Cache& cache, fs::path work)
    : options_(options),
      cache_(cache),
      work_(std::move(work)),
      started_(fs::last_write_time(work_)),
      folders_(source_folders(options.headers)) {
  flags_ = target_flags(options.wave_size ? *options.wave_size : wave_size_of(options.sources)) +
           Words{"-std=c++20", "-DKSTUDY_BACKEND_CPU", "-Wno-unknown-warning-option",
                 // With modules, a precompiled header would merge host and device overloads.
                 "-Xclang", "-fno-cxx-modules",
                 // nvcc accepts these.
                 "-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal",
                 "-isystem", options.headers / "kstudy/backends/cpu", "-isystem",
                 link_libraries(cache.folder(), folders_)} +
           options.compile_flags + Words{"-I", options.headers};
}

fs::path Compiler::fresh_file() { return work_ / std::to_string(++files_made_); }

Compiler::Passes Compiler::run_passes(const Words& flags, const Words& host_words,
                                      const Words& device_words) {
  Passes passes{{fresh_file()}, {fresh_file()}};
  const auto start = [&](const std::string& file, const Words& words) {
    return Clang(flags + words + Words{"-S", "-o", file, "-MD", "-MF", file + ".d"}, file + ".log");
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
  for (Product* product : {&passes.host, &passes.device}) {
    product->inputs = parse_depfile(contents_of(product->file.string() + ".d"));
  }
  return passes;
}

// One for each set of flags. Include paths are left out, so that projects share it.
Compiler::Passes Compiler::precompiled_prelude() {
  Words flags;
  for (auto flag = flags_.begin(); flag != flags_.end(); ++flag) {
    if (*flag == "-I" || *flag == "-include") {
      ++flag;
    } else if (!flag->starts_with("-D") || flag->starts_with("-D_") ||
               flag->starts_with("-DKSTUDY") || flag->starts_with("-DNDEBUG")) {
      flags.push_back(*flag);
    }
  }
  const fs::path prelude = options_.headers / "kstudy/backends/cpu/emulator/prelude.h";
  const Words recipe = flags + device_pass_flags() + host_pass_flags() + Words{Clang::identity()};
  const auto host = cache_.find(recipe + Words{"host"});
  const auto device = cache_.find(recipe + Words{"device"});
  if (host && device) return {*host, *device};

  const Words words{"-I",      options_.headers,     "-w",       "-Xclang", "-emit-pch",
                    "-Xclang", "-fno-pch-timestamp", "-include", prelude,   "/dev/null"};
  const Passes made = run_passes(flags, words, words);
  return {cache_.keep(recipe + Words{"host"}, made.host, started_),
          cache_.keep(recipe + Words{"device"}, made.device, started_)};
}

Compiler::Passes Compiler::to_bitcode(const std::string& source, const Passes& prelude) {
  const auto words = [&](const Product& header) {
    // The cache has compared the contents of the headers, where clang would compare their dates.
    return Words{"-Xclang",           "-include-pch", "-Xclang", header.file,     "-Xclang",
                 "-fno-validate-pch", "-emit-llvm",   "-Xclang", "-emit-llvm-bc", source};
  };
  const Words host = Words{options_.debug ? "-g" : "-O0"} + words(prelude.host);
  try {
    return run_passes(flags_, host, words(prelude.device));
  } catch (const BuildFailed& failure) {
    // No macro can take `kernel<int, 8>` as one argument. This makes it a function, as in ROCm.
    if (failure.messages.find("macro 'hipLaunchKernelGGL'") == std::string::npos) throw;
    return run_passes(flags_ + Words{"-DHIP_TEMPLATE_KERNEL_LAUNCH"}, host, words(prelude.device));
  }
}

Product Compiler::compile_c(const std::string& source) {
  const fs::path object = fresh_file();
  Words flags = options_.compile_flags;
  std::erase_if(flags,
                [](const std::string& flag) { return flag.find("++") != std::string::npos; });
  run_clang(flags + Words{"-x", "c", "-O1", "-fPIC", "-c", source, "-o", object}, fresh_file());
  return {object, {source}};
}

Product Compiler::compile(const std::string& source) {
  if (source.ends_with(".c")) return compile_c(source);
  const Words recipe = flags_ + Words{source,
                                      fs::current_path(),
                                      options_.debug ? "-g" : "",
                                      Clang::identity(),
                                      digest_of(contents_of("/proc/self/exe")),
                                      digest_of(contents_of(source))};
  if (const std::optional<Product> product = cache_.find(recipe)) return *product;

  const Passes prelude = precompiled_prelude();
  const Passes passes = to_bitcode(source, prelude);

  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> host = read_bitcode(passes.host.file, context);
  instrument(*host, folders_);
  embed(*host, lower(*read_bitcode(passes.device.file, context), folders_));
  if (!options_.debug) llvm::StripDebugInfo(*host);

  const Words all =
      prelude.host.inputs + prelude.device.inputs + passes.host.inputs + passes.device.inputs;
  std::set<std::string> inputs(all.begin(), all.end());
  std::erase_if(inputs, [](const std::string& input) { return !fs::is_regular_file(input); });
  const Product product{fresh_file(), {inputs.begin(), inputs.end()}};
  if (!(std::ofstream(product.file) << emit_object(*host) << std::flush)) {
    throw UserError("cannot write " + product.file.string());
  }
  // A warning must show again the next time.
  return passes.warned ? product : cache_.keep(recipe, product, started_);
}

}  // namespace kstudy::emulator
