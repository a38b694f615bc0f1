#include "base/input.hpp"

#include <fmt/core.h>

#include <cstring>
#include <sstream>

#include "base/user_error.hpp"

namespace kstudy {

std::ifstream open_input(const std::filesystem::path& path) {
  std::error_code error;
  // Asked first, since opening a pipe would wait for its writer.
  if (!std::filesystem::is_regular_file(path, error)) {
    throw UserError(fmt::format("cannot read {}: {}", path.string(),
                                error ? error.message() : "it is not a regular file"));
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw UserError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  }
  return file;
}

std::string read_text(const std::filesystem::path& path) {
  return (std::ostringstream() << open_input(path).rdbuf()).str();
}

}  // namespace kstudy
