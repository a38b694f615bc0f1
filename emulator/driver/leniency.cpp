#include "emulator/driver/leniency.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

#include "base/files.hpp"
#include "emulator/driver/cache.hpp"

namespace kstudy::emulator {
namespace {

// "mov.u32 %0, %laneid;" becomes "mov.u32 %0, %%laneid;".
std::string escape_special_registers(std::string line) {
  const llvm::Regex bare(R"(^([^"]*("[^"]*"[^"]*)*"[^"]*[^"%]%))"
                         R"((laneid|lanemask_|n?(warp|sm|t|cta)id|clock|globaltimer))");
  while (bare.match(line)) line = bare.sub(R"(\1%\3)", line);
  return line;
}

// nvcc leaves out the constructor of a shared variable. So does a reference to plain bytes.
std::string skip_constructor(std::string line) {
  const llvm::Regex declaration(R"((static +)?__shared__ +([^;=]*[^;=[:alnum:]_]))"
                                R"(([[:alpha:]_][[:alnum:]_]*) *((\[[^];]*\])*) *;)");
  if (line.find("_type&>(") != std::string::npos) return line;
  return declaration.sub(R"(using \3_type = \2\4; alignas(\3_type) __shared__ char )"
                         R"(\3_[sizeof(\3_type)]; auto& \3 = reinterpret_cast<\3_type&>(\3_);)",
                         line);
}

}  // namespace

bool Leniency::mend(const std::string& file, std::size_t line,
                    std::string (*rewrite)(std::string)) {
  const std::string copy = work_ / digest_of(file);
  Words& lines = lines_[file];
  if (lines.empty()) {
    const std::string text = contents_of(file);
    for (const llvm::StringRef original : llvm::split(text, '\n')) lines.emplace_back(original);
    flags_.insert(flags_.end(), {"-Xclang", "-remap-file", "-Xclang", file + ';' + copy});
  }
  const Words before = lines;
  if (line - 1 < lines.size()) lines[line - 1] = rewrite(lines[line - 1]);
  write_atomically(copy, llvm::join(lines, "\n"));
  return lines != before;
}

bool Leniency::relax(const std::string& messages) {
  const llvm::Regex located("^(\033\\[[0-9;]*m)*(.+):([0-9]+):[0-9]+: .*(error|note): ");
  bool relaxed = false;
  std::string (*rewrite)(std::string) = nullptr;  // for the latest error, and its notes
  for (const llvm::StringRef message : llvm::split(messages, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!located.match(message, &parts)) continue;
    if (parts[4] == "error") {
      rewrite = message.contains("invalid % escape") ? escape_special_registers
                : message.contains("not supported for __shared__ variables") ? skip_constructor
                                                                             : nullptr;
    }
    if (rewrite != nullptr) relaxed |= mend(parts[2].str(), std::stoul(parts[3].str()), rewrite);
  }
  // No macro can take `kernel<int, 8>` as one argument. This makes it a function, as in ROCm.
  const std::string as_function = "-DHIP_TEMPLATE_KERNEL_LAUNCH";
  if (messages.find("macro 'hipLaunchKernelGGL'") != std::string::npos &&
      std::ranges::count(flags_, as_function) == 0) {
    flags_.push_back(as_function);
    relaxed = true;
  }
  return relaxed;
}

}  // namespace kstudy::emulator
