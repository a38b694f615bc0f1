// Runs the clang that belongs to the LLVM which this program links.
#pragma once

#include <llvm/Support/Program.h>

#include <filesystem>

#include "emulator/driver/options.hpp"

namespace kstudy::emulator {

struct BuildFailed {
  std::string messages;  // clang's
};

class Clang {
 public:
  static constexpr const char* path = KSTUDY_CLANG;
  // Changes when clang is upgraded.
  static std::string identity();

  // Starts it. Its messages go to the file `log`. Throws UserError.
  Clang(const Words& arguments, std::filesystem::path log);

  bool succeeds();
  // Once it has ended.
  std::string messages() const;

 private:
  std::filesystem::path log_;
  llvm::sys::ProcessInfo process_;
};

// Runs it to its end, shows its messages, and says whether there were any. Throws BuildFailed.
bool run_clang(const Words& arguments, const std::filesystem::path& log);

}  // namespace kstudy::emulator
