// The command line of kstudy-emulator-cc, which takes the usual flags of nvcc and hipcc.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kstudy::emulator {

using Words = std::vector<std::string>;

struct Options {
  std::filesystem::path headers{};  // the folder that holds kstudy/
  std::filesystem::path runtime{};  // the library to link, unless a worker will provide it
  std::optional<int> wave_size{};

  Words sources{};
  Words compile_flags{};
  Words link_words{};  // objects, libraries and flags, in their order
  std::string output{};
  bool compile_only = false;
  bool device_link = false;
  bool debug = false;
  bool shared = false;
  bool version = false;

  bool writes_depfile = false;
  std::string depfile{};
  std::string depfile_target{};
};

// Throws UserError.
Options parse_options(Words words);

// 64 if the sources are HIP, and 32 if they are CUDA or either.
int wave_size_of(const Words& sources);

}  // namespace kstudy::emulator
