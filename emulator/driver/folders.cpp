#include "emulator/driver/folders.hpp"

#include "emulator/driver/cache.hpp"
#include "emulator/driver/clang.hpp"

namespace kstudy::emulator {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> toolkit_roots() {
  std::vector<fs::path> roots;
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "ROCM_PATH", "CONDA_PREFIX"}) {
    if (const char* root = std::getenv(name)) roots.emplace_back(root);
  }
  if (const auto nvcc = llvm::sys::findProgramByName("nvcc")) {
    roots.push_back(fs::canonical(*nvcc).parent_path().parent_path());
  }
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/rocm", "/usr"});
  return roots;
}

}  // namespace

fs::path link_libraries(const fs::path& cache, SourceFolders& folders) {
  std::vector<fs::path> libraries;
  std::string key;
  const std::vector<fs::path> roots = toolkit_roots();
  for (const char* name : {"cub", "thrust", "cuda", "nv", "rocprim"}) {
    for (std::size_t i = 0; i < 2 * roots.size(); ++i) {
      const fs::path library = roots[i / 2] / (i % 2 == 0 ? "include/cccl" : "include") / name;
      if (!fs::is_directory(library)) continue;
      key += libraries.emplace_back(fs::canonical(library));
      break;
    }
  }
  const fs::path links = cache / ("libraries-" + digest_of(key));
  std::error_code made_already;
  fs::create_directory(links, made_already);
  for (const fs::path& library : libraries) {
    fs::create_directory_symlink(library, links / library.filename(), made_already);
    folders.library_folders.push_back(library);
  }
  folders.library_folders.push_back(links);
  return links;
}

SourceFolders source_folders(const fs::path& headers) {
  SourceFolders folders{{headers / "kstudy/backends/cpu"},
                        {"/usr/include", "/usr/lib", "/usr/local/include",
                         fs::path(Clang::path).parent_path().parent_path()}};
  for (const fs::directory_entry& entry : fs::directory_iterator(headers / "kstudy")) {
    if (entry.path().stem() != "ops") folders.library_folders.push_back(entry.path());
  }
  return folders;
}

}  // namespace kstudy::emulator
