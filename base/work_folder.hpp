// The user's cache folder, and fresh folders in it to work in.
#pragma once

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/user_error.hpp"

namespace kstudy {

// Throws UserError.
inline std::filesystem::path cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache != '\0') return std::filesystem::absolute(cache) / "kstudy";
  if (const char* home = std::getenv("HOME")) return std::filesystem::path(home) / ".cache/kstudy";
  throw UserError("kstudy needs a folder for its builds; set XDG_CACHE_HOME");
}

// Removed with whatever is still in it.
struct WorkFolder {
  // `parent` lies in the cache folder. Throws UserError.
  explicit WorkFolder(const std::filesystem::path& parent) {
    std::error_code ignored;  // mkdtemp then says what is wrong
    std::filesystem::create_directories(parent, ignored);
    std::string name = parent / "work-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw UserError(fmt::format("cannot write to {}: {}; set XDG_CACHE_HOME to another folder",
                                  cache_folder().string(), std::strerror(errno)));
    }
    path = name;
  }
  ~WorkFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;

  std::filesystem::path path;
};

}  // namespace kstudy
