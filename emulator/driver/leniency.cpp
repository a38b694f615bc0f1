#include "emulator/driver/leniency.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "base/files.hpp"
#include "emulator/driver/cache.hpp"

namespace kstudy::emulator {
namespace {

// "mov.u32 %0, %laneid;" becomes "mov.u32 %0, %%laneid;".
std::string escape_special_registers(const std::string& source) {
  const llvm::Regex bare(
      R"(^([^"]*("[^"]*"[^"]*)*"[^"]*[^"%]%)(laneid|lanemask_|n?(warp|sm|t|cta)id|clock|globaltimer))");
  std::string escaped;
  for (const llvm::StringRef original : llvm::split(source, '\n')) {
    std::string line = original.str();
    while (bare.match(line)) line = bare.sub(R"(\1%\3)", line);
    escaped += line + '\n';
  }
  return escaped;
}

}  // namespace

Words leniency_for(const std::string& messages, const std::filesystem::path& work) {
  const llvm::Regex bad_escape("^(\033\\[[0-9;]*m)*(.+):[0-9]+:[0-9]+: .*invalid % escape",
                               llvm::Regex::Newline);
  if (llvm::SmallVector<llvm::StringRef> parts; bad_escape.match(messages, &parts)) {
    const std::string file = parts[2].str();
    const std::string copy = work / digest_of(file);
    write_atomically(copy, escape_special_registers(contents_of(file)));
    return {"-Xclang", "-remap-file", "-Xclang", file + ';' + copy};
  }
  // No macro can take `kernel<int, 8>` as one argument. This makes it a function, as in ROCm.
  if (messages.find("macro 'hipLaunchKernelGGL'") != std::string::npos) {
    return {"-DHIP_TEMPLATE_KERNEL_LAUNCH"};
  }
  return {};
}

}  // namespace kstudy::emulator
