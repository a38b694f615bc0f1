// From one source file to one object: clang's two passes, wave code, and the host's machine code.
#pragma once

#include "emulator/compile/lower.hpp"
#include "emulator/driver/cache.hpp"

namespace kstudy::emulator {

class Compiler {
 public:
  Compiler(const Options& options, const Cache& cache);

  // Throws BuildFailed or UserError.
  Product compile(const std::string& source);

 private:
  struct Passes {
    Product host{};
    Product device{};  // none for plain host code
    bool warned = false;
  };

  // Runs both passes at once, each with its own words after the flags.
  Passes run_passes(const Words& flags, const Words& host_words, const Words& device_words);
  Passes precompiled_prelude(const Words& all_flags);
  Passes gpu_bitcode(const std::string& source, const Words& flags);
  Passes host_bitcode(const std::string& source, const Words& flags);
  Passes bitcode(const std::string& source, const Words& flags);
  Passes bitcode(const std::string& source);
  // instrument() needs the lines even without -g.
  Words debug_flags() const { return {options_.debug ? "-g" : "-gline-tables-only"}; }
  Words with_rivals(const Words& inputs, const std::string& source) const;
  std::filesystem::path fresh_file() const;

  const Options& options_;
  const Cache& cache_;
  Words flags_;  // of both passes
  SourceFolders folders_;
  int wave_size_;
};

}  // namespace kstudy::emulator
