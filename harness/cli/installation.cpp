#include "harness/cli/installation.hpp"

#include "toolchains.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;

fs::path program_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

// Only a build folder has the header that this file includes.
fs::path beside_program(const char* when_built, const char* when_installed) {
  const bool is_built = fs::exists(program_folder() / "toolchains.hpp");
  return (program_folder() / (is_built ? when_built : when_installed)).lexically_normal();
}

}  // namespace

std::vector<Backend> built_backends() {
  std::vector<Backend> backends{KSTUDY_BACKENDS};
  for (Backend& backend : backends) {
    if (backend.name != "cpu") continue;
    backend.compile.insert(backend.compile.begin(), emulator_compiler());
    backend.wave = 32;
  }
  return backends;
}

Backend host_toolchain() { return KSTUDY_HOST_TOOLCHAIN; }

fs::path worker_program(const std::string& backend) {
  return program_folder() / ("kstudy-worker-" + backend);
}

fs::path emulator_compiler() { return beside_program("emulator", ".") / "kstudy-emulator-cc"; }

fs::path program_runtime() {
  return beside_program("harness/programs", KSTUDY_PRIVATE_LIB_FROM_BIN) / "libkstudy-runtime.so";
}

fs::path include_folder() {
  return beside_program(KSTUDY_SOURCE_FROM_BUILD "/include", KSTUDY_INCLUDE_FROM_BIN);
}

fs::path variants_folder() {
  return beside_program(KSTUDY_SOURCE_FROM_BUILD "/variants", KSTUDY_DATA_FROM_BIN "/variants");
}

fs::path variants_folder_when_built() { return KSTUDY_SOURCE "/variants"; }

}  // namespace kstudy
