// A fresh folder, removed with whatever is still in it.
#pragma once

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/user_error.hpp"

namespace kstudy {

struct WorkFolder {
  // `parent` lies in the user's cache folder. Throws UserError.
  explicit WorkFolder(const std::filesystem::path& parent) {
    std::error_code ignored;  // mkdtemp then says what is wrong
    std::filesystem::create_directories(parent, ignored);
    std::string name = parent / "work-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw UserError(fmt::format("cannot write to {}: {}; set XDG_CACHE_HOME to another folder",
                                  parent.string(), std::strerror(errno)));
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
