// From one source file to one object: clang's two passes, wave code, and the host's machine code.
#pragma once

#include "emulator/compile/lower.hpp"
#include "emulator/driver/cache.hpp"

namespace kstudy::emulator {

class Compiler {
 public:
  // Products that are not kept in the cache lie in `work`.
  Compiler(const Options& options, const Cache& cache, std::filesystem::path work);

  // Throws BuildFailed or UserError.
  Product compile(const std::string& source);

 private:
  struct Passes {
    Product host{};
    Product device{};
    bool warned = false;
  };

  // Runs both passes at once, each with its own words after the flags.
  Passes run_passes(const Words& flags, const Words& host_words, const Words& device_words);
  Passes precompiled_prelude();
  Passes to_bitcode(const std::string& source, const Passes& prelude);
  Product compile_c(const std::string& source);
  std::filesystem::path fresh_file();

  const Options& options_;
  const Cache& cache_;
  std::filesystem::path work_;
  std::filesystem::file_time_type started_;
  int files_made_ = 0;
  Words flags_;  // of both passes
  SourceFolders folders_;
};

}  // namespace kstudy::emulator
