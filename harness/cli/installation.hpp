// Where the workers, headers and compilers are. Every path of ours is relative to the program, in
// the build folder and after `meson install`, so either can be moved.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kstudy {

struct Backend {
  std::string name;
  std::string compiler;              // with its version
  std::vector<std::string> compile;  // the command that the built-in variants were compiled with
  int wave = 0;                      // for which the emulator compiles
};

// GPUs first.
std::vector<Backend> built_backends();
// For a study's host side.
Backend host_toolchain();

std::filesystem::path worker_program(const std::string& backend);
// These two exist only in a build with the emulator's compiler.
std::filesystem::path emulator_compiler();
std::filesystem::path program_runtime();  // the library that whole programs link
std::filesystem::path include_folder();
std::filesystem::path variants_folder();
// The absolute path that the variants' debug information holds. It need not exist.
std::filesystem::path variants_folder_when_built();

}  // namespace kstudy
