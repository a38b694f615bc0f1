// --with: compiles users' files into libraries for a worker.
#pragma once

#include <string>
#include <vector>

#include "harness/cli/installation.hpp"
#include "harness/cli/tuning.hpp"
#include "harness/flags/options.hpp"

namespace kstudy {

struct Compiled {
  std::vector<Library> libraries;
  std::vector<RuledOut> ruled_out;
};

// Gives a library for each file that registers something, and under --tune for each combination.
// The other files are linked into all of them. The compiler's messages go to standard error.
// Throws UserError or Interrupted.
Compiled compile_user_files(const CompileOptions& options, const std::vector<TunedMacro>& tune,
                            const Backend& backend, std::size_t lanes);

// The command that starts a worker with these libraries.
std::vector<std::string> worker_command(const Backend& backend,
                                        const std::vector<Library>& libraries);

}  // namespace kstudy
