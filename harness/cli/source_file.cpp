#include "harness/cli/source_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <regex>

#include "base/depfile.hpp"
#include "base/files.hpp"
#include "base/input.hpp"
#include "base/user_error.hpp"
#include "harness/cli/process.hpp"
#include "harness/cli/tuning.hpp"
#include "harness/flags/flag_values.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// The folders of -I, then those of the environment, as a list like CPATH.
std::string include_path(const CompileOptions& options) {
  Words folders;
  for (const std::string& folder : options.include_folders) {
    folders.push_back(fs::absolute(folder));
    if (folders.back().find(':') != std::string::npos) {
      throw UserError(fmt::format("-I {} cannot be used: its path holds a colon", folder));
    }
  }
  if (!variable("CPATH").empty()) folders.push_back(variable("CPATH"));
  return joined(folders, ":");
}

std::vector<fs::path> folders_in(const Words& lists) {
  std::vector<fs::path> folders;
  for (const std::string& list : lists) {
    if (list.empty()) continue;
    for (const std::string& folder : split(list, ':'))
      folders.push_back(fs::current_path() / folder);
  }
  return folders;
}

// Such a file is written for NVIDIA alone, and may take a wave to have 32 lanes.
bool uses_cuda(const fs::path& source, const Headers& headers) {
  static const std::regex cuda(
      R"(#\s*include\s*[<"](cuda|cooperative_groups|cub/|thrust/)|\bcuda[A-Z]|\b__nv_|_sync\s*\(|\b__syncwarp\b)");
  return source.extension() == ".cu" && std::ranges::any_of(headers, [](const auto& header) {
           const auto& [path, text] = header;
           return std::regex_search(text, cuda);
         });
}

std::string define_line(const std::string& name, const std::string& value) {
  return fmt::format("#define {} {}\n\n", name, value);  // a value may end in a backslash
}

}  // namespace

// hipcc and nvcc hand their arguments to a shell. So nothing of the user's is one: a wrapper
// defines the macros and includes the file, and the folders go by CPATH.
SourceFile::SourceFile(std::string name, const CompileOptions& options, const Backend& backend)
    : name_(std::move(name)), backend_(backend.name) {
  const std::string text = read_text(name_);
  path_ = fs::canonical(name_);
  if (path_.string().find_first_of("\"\r\n") != std::string::npos) {
    throw UserError(name_ + " cannot be compiled: its path holds a double quote or a line break");
  }
  host_only_ = path_.extension() == ".cpp" && text.find("KSTUDY_STUDY") != std::string::npos &&
               text.find("KSTUDY_VARIANT") == std::string::npos;
  for (const std::string& define : options.defines) {
    const std::size_t equals = define.find('=');
    defines_ += define_line(define.substr(0, equals),
                            equals == define.npos ? "1" : define.substr(equals + 1));
  }

  const Backend toolchain = host_only_ ? host_toolchain() : backend;
  command_ = toolchain.compile;
  compiler_ = command_.front();
  if (!host_only_ && !options.standard.empty()) {
    std::erase_if(command_, [](const std::string& word) { return word.starts_with("-std="); });
    command_.push_back("-std=" + options.standard);
  }
  const std::string cpath = include_path(options);
  const std::vector<fs::path> folders = folders_in({cpath, variable("CPLUS_INCLUDE_PATH")});
  headers_ = user_headers(path_, defines_, folders);
  if (toolchain.wave == 0) {
    command_.push_back("-I" + (include_folder() / "kstudy" / "backends" / backend.name).string());
  } else {
    const int wave = uses_cuda(path_, headers_) ? 32 : toolchain.wave;
    command_.insert(command_.end(),
                    {"--headers", include_folder(), "--wave", std::to_string(wave)});
  }
  command_.push_back("-I" + include_folder().string());
  if (!options.include_folders.empty())
    command_.insert(command_.begin(), {"env", "CPATH=" + cpath});

  Words parts = command_;
  parts.insert(parts.end(), {path_, toolchain.compiler, defines_});
  parts.insert(parts.end(), folders.begin(), folders.end());
  for (const char* flags :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "HIPCC_COMPILE_FLAGS_APPEND"}) {
    parts.push_back(variable(flags));
  }
  for (const auto& [header, contents] : headers_) parts.insert(parts.end(), {header, contents});
  key_ = joined(parts, "\n");
}

Object SourceFile::compile(const BuildCache& cache, const Macros& macros) const {
  std::string tuned;
  for (const auto& [name, value] : macros) tuned += define_line(name, value);

  Object object;
  const auto make = [&](const fs::path& product) {
    const fs::path work = product.parent_path();
    write_atomically(work / "with.cpp",
                     fmt::format("{}{}#include \"{}\"\n", defines_, tuned, path_.string()));
    Words command = command_;
    command.insert(command.end(),
                   {"-c", work / "with.cpp", "-o", product, "-MD", "-MF", work / "with.d"});
    const bool compiled = Process(command, -1, work / "messages").wait() == 0;
    const std::string messages = read_text(work / "messages");
    Words inputs{path_, compiler_};
    if (compiled) {
      object.messages = messages;
      for (const std::string& input : parse_depfile(read_text(work / "with.d"))) {
        if (!input.starts_with(work.string())) inputs.push_back(fs::absolute(input));
      }
    } else if (const auto ruling = ruling_in(messages); ruling && !macros.empty()) {
      write_atomically(product, std::string(ruled_out_prefix) + *ruling);
      // A failed compiler lists no headers, and the assertion may be in one of ours.
      for (const fs::path& ours : fs::recursive_directory_iterator(include_folder() / "kstudy")) {
        if (fs::is_regular_file(ours)) inputs.push_back(ours);
      }
    } else {
      throw CompileError{messages, failure_summary(macros)};
    }
    return inputs;
  };
  object.path = cache.get(key_ + "\ntuned\n" + tuned, "with.o", make);

  const std::string bytes = read_text(object.path);
  if (bytes.starts_with(ruled_out_prefix)) object.ruled_out = bytes.substr(ruled_out_prefix.size());
  object.registers = bytes.find("6kstudy16register_variant") != std::string::npos ||
                     bytes.find("6kstudy14register_study") != std::string::npos;
  return object;
}

std::string SourceFile::failure_summary(const Macros& macros) const {
  const bool is_cuda = path_.extension() == ".cu" || mentions("cuda_runtime");
  return fmt::format("{} does not compile for the {} back end{}{}", name_, backend_,
                     macros.empty() ? "" : " with " + macro_flags(macros),
                     is_cuda && backend_ == "amd"
                         ? "; CUDA does not run on AMD, but hipify-perl turns it into HIP"
                         : "");
}

}  // namespace kstudy
