// One of the user's files, and the object that it compiles to.
#pragma once

#include <filesystem>
#include <string>

#include "harness/cli/build_cache.hpp"
#include "harness/cli/installation.hpp"
#include "harness/cli/user_headers.hpp"
#include "harness/flags/options.hpp"

namespace kstudy {

struct Object {
  std::filesystem::path path{};
  bool registers = false;   // it has a KSTUDY_VARIANT or a KSTUDY_STUDY
  std::string ruled_out{};  // why there is no object for this combination of --tune
  std::string messages{};   // the compiler's, if it ran
};

// What the compiler said is kept apart, so that of many builds at once only one prints it.
struct CompileError {
  std::string messages;
  std::string summary;
};

class SourceFile {
 public:
  // Throws UserError.
  SourceFile(std::string name, const CompileOptions& options, const Backend& backend);

  const std::filesystem::path& path() const { return path_; }
  // A study's host side needs no device compiler, and runs far faster without the emulator's.
  bool is_host_only() const { return host_only_; }
  bool mentions(const std::string& macro) const { return kstudy::mentions(headers_, macro); }

  // Throws CompileError or Interrupted.
  Object compile(const BuildCache& cache, const Macros& macros) const;

 private:
  std::string failure_summary(const Macros& macros) const;

  std::string name_;
  std::filesystem::path path_;
  std::string backend_;
  bool host_only_ = false;
  std::string defines_;
  Headers headers_;
  std::string compiler_;
  std::vector<std::string> command_;
  std::string key_;  // all that decides the object, but for the macros of --tune
};

}  // namespace kstudy
