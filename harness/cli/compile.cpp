#include "harness/cli/compile.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <set>

#include "base/files.hpp"
#include "base/input.hpp"
#include "base/user_error.hpp"
#include "harness/arrays/digest.hpp"
#include "harness/cli/depfile.hpp"
#include "harness/cli/lanes.hpp"
#include "harness/cli/process.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string digest_text(std::string_view text) {
  return fmt::format("{:016x}", host_digest(std::as_bytes(std::span(text))));
}

fs::path cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache != '\0') return fs::absolute(cache) / "kstudy";
  if (const char* home = std::getenv("HOME")) return fs::path(home) / ".cache" / "kstudy";
  throw UserError("--with needs a folder for its builds; set XDG_CACHE_HOME");
}

// Removed with whatever is still in it.
struct WorkFolder {
  explicit WorkFolder(const fs::path& parent) {
    std::error_code ignored;  // mkdtemp then says what is wrong
    fs::create_directories(parent, ignored);
    std::string name = parent / "work-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw UserError(fmt::format("cannot write to {}: {}; set XDG_CACHE_HOME to another folder",
                                  cache_folder().string(), std::strerror(errno)));
    }
    path = name;
  }
  ~WorkFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;

  fs::path path;
};

// One digest for the contents of all the files, or nothing if one is gone or newer than `time`.
std::optional<std::string> contents_digest(const Words& files, fs::file_time_type time) {
  std::string digests;
  for (const std::string& file : files) {
    std::error_code error;
    if (fs::last_write_time(file, error) > time || error) return std::nullopt;
    digests += digest_text(read_text(file));
  }
  return digest_text(digests);
}

Words compile_command(const fs::path& source, const Backend& backend) {
  // A study's host side needs no device compiler, and runs far faster without the emulator's.
  const std::string text = read_text(source);
  const bool host_only = source.extension() == ".cpp" &&
                         text.find("KSTUDY_STUDY") != std::string::npos &&
                         text.find("KSTUDY_VARIANT") == std::string::npos;
  const Backend toolchain = host_only ? host_toolchain() : backend;
  Words command = toolchain.compile;
  command.insert(command.end(), toolchain.shared.begin(), toolchain.shared.end());
  command.push_back("-I" + (include_folder() / "kstudy" / "backends" / backend.name).string());
  command.push_back("-I" + include_folder().string());
  return command;
}

// The worker names a library by its stem, so that is the source's name.
fs::path library_path(const fs::path& entry, const std::string& digest, const fs::path& source) {
  return entry / digest / (source.filename().string() + ".so");
}

std::optional<fs::path> cached_library(const fs::path& entry, const fs::path& source) {
  std::ifstream list(entry / "inputs");
  Words inputs;
  for (std::string line; std::getline(list, line);) inputs.push_back(line);
  const std::optional<std::string> digest = contents_digest(inputs, fs::file_time_type::max());
  if (!digest || !fs::exists(library_path(entry, *digest, source))) return std::nullopt;
  return library_path(entry, *digest, source);
}

fs::path build(const std::string& name, const fs::path& source, const Backend& backend) {
  Words command = compile_command(source, backend);
  const fs::path entry =
      cache_folder() / digest_text(fmt::format("{}\n{}\n{}", source.string(), backend.compiler,
                                               fmt::join(command, "\n")));
  if (const std::optional<fs::path> library = cached_library(entry, source)) return *library;

  // hipcc and nvcc hand file names to a shell. Included, the user's name never reaches it.
  const WorkFolder work(entry);
  const fs::path wrapper = work.path / "with.cpp";
  write_atomically(wrapper, fmt::format("#include \"{}\"\n", source.string()));
  const fs::path compiler = command.front();
  command.insert(command.end(),
                 {wrapper, "-o", work.path / "with.so", "-MD", "-MF", work.path / "with.d"});
  if (Process(command).wait() != 0) {
    throw UserError(fmt::format("{} does not compile for the {} back end", name, backend.name));
  }

  Words inputs = parse_depfile(read_text(work.path / "with.d"));
  std::erase_if(inputs,
                [&](const std::string& input) { return input.starts_with(work.path.string()); });
  inputs.insert(inputs.end(), {source, compiler});
  // A file saved during the build may not be in it, so such a build serves this run alone.
  const std::string digest = contents_digest(inputs, fs::last_write_time(wrapper))
                                 .value_or("once-" + work.path.filename().string());
  fs::path library = library_path(entry, digest, source);
  fs::create_directories(library.parent_path());
  fs::rename(work.path / "with.so", library);
  write_atomically(entry / "inputs", fmt::format("{}\n", fmt::join(inputs, "\n")));
  return library;
}

}  // namespace

Words compile_user_files(const Words& files, const Backend& backend, std::size_t lanes) {
  std::vector<std::pair<std::string, fs::path>> sources;
  std::set<fs::path> seen;
  for (const std::string& file : files) {
    open_input(file);
    const fs::path source = fs::canonical(file);
    if (source.string().find_first_of("\"\r\n") != std::string::npos) {
      throw UserError(file + " cannot be compiled: its path holds a double quote or a line break");
    }
    if (seen.insert(source).second) sources.emplace_back(file, source);
  }
  Words libraries(sources.size());
  run_lanes(sources.size(), lanes, [&](std::size_t, const NextItem& next) {
    while (const std::optional<std::size_t> i = next()) {
      libraries[*i] = build(sources[*i].first, sources[*i].second, backend);
    }
  });
  return libraries;
}

}  // namespace kstudy
