#include "emulator/driver/clang.hpp"

#include <fmt/core.h>
#include <llvm/Support/FileSystem.h>
#include <unistd.h>

#include "base/user_error.hpp"
#include "emulator/driver/cache.hpp"

namespace kstudy::emulator {

std::string Clang::identity() {
  std::error_code missing;
  return fmt::format("{} {}", path,
                     std::filesystem::last_write_time(path, missing).time_since_epoch().count());
}

Clang::Clang(const Words& arguments, std::filesystem::path log) : log_(std::move(log)) {
  if (!llvm::sys::fs::can_execute(path)) {
    throw UserError(fmt::format("the emulator compiles with {}, which is missing", path));
  }
  std::vector<llvm::StringRef> command{path, "-Qunused-arguments"};
  if (isatty(STDERR_FILENO) != 0) command.emplace_back("-fcolor-diagnostics");
  command.insert(command.end(), arguments.begin(), arguments.end());
  std::filesystem::remove(log_);
  process_ = llvm::sys::ExecuteNoWait(path, command, {}, {{}, {}, llvm::StringRef(log_.native())});
}

bool Clang::succeeds() {
  return process_.Pid != 0 && llvm::sys::Wait(process_, std::nullopt).ReturnCode == 0;
}

std::string Clang::messages() const { return contents_of(log_); }

bool run_clang(const Words& arguments, const std::filesystem::path& log) {
  Clang clang(arguments, log);
  if (!clang.succeeds()) throw BuildFailed{clang.messages()};
  fmt::print(stderr, "{}", clang.messages());
  return !clang.messages().empty();
}

}  // namespace kstudy::emulator
