#include "emulator/driver/leniency.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <array>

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

// Clang takes `alignas` only before the other specifiers.
std::string put_alignment_first(std::string line) {
  const llvm::Regex late(R"((^|[;{])([[:space:]]*)([_a-z][_a-z ]* ))"
                         R"((alignas *\(([^()]|\([^()]*\))*\) *))");
  // A class has it after its keyword.
  llvm::SmallVector<llvm::StringRef> parts;
  while (late.match(line, &parts) && parts[3].contains("__")) line = late.sub(R"(\1\2\4\3)", line);
  return line;
}

// "Pair<int, int> a[4], b" has two pieces.
Words split_declarators(llvm::StringRef text) {
  Words pieces(1);
  int depth = 0;
  for (const char letter : text) {
    const bool is_outside = depth == 0;
    depth += static_cast<int>(letter == '<' || letter == '(') -
             static_cast<int>(letter == '>' || letter == ')');
    if (letter == ',' && is_outside) {
      pieces.emplace_back();
    } else {
      pieces.back() += letter;
    }
  }
  return pieces;
}

// nvcc leaves out the constructor of a shared variable. So does a reference to plain bytes, which
// have the same name in a scope of their own.
std::string skip_constructors(std::string line) {
  const llvm::Regex declaration(R"((alignas *\([^;]*\) *)?(static +)?__shared__ +([^;=]*);)");
  const llvm::Regex declarator(
      R"(^(.*[^[:alnum:]_])?([[:alpha:]_][[:alnum:]_]*) *((\[[^]]*\] *)*) *$)");
  line = put_alignment_first(line);
  for (llvm::SmallVector<llvm::StringRef> found; declaration.match(line, &found);) {
    std::string type;
    std::string references;
    for (const std::string& piece : split_declarators(found[3])) {
      llvm::SmallVector<llvm::StringRef> parts;
      if (!declarator.match(piece, &parts)) return line;
      if (type.empty()) type = parts[1];
      references += fmt::format(
          "using {0}_type = {1}{2}; auto& {0} = *({{ {3} alignas({0}_type) __attribute__((shared)) "
          "char "
          "{0}[sizeof({0}_type)]; reinterpret_cast<{0}_type*>({0}); }});",
          parts[2].str(), type, parts[3].str(), found[1].str());
    }
    line.replace(found[0].data() - line.data(), found[0].size(), references);
  }
  return line;
}

// Editors turn the brackets of a launch into `<< <` and `>> >`, which nvcc takes.
std::string join_brackets(std::string line) {
  if (line.find("operator") != std::string::npos) return line;
  line = llvm::Regex("<(( +)<( *)|<( +))<").sub(R"(<<<\2\3\4)", line);
  return llvm::Regex(R"(>(( +)>( *)|>( +))>([[:space:]]*(\(|\\|$)))").sub(R"(>>>\2\3\4\5)", line);
}

struct Remedy {
  const char* error;
  std::string (*rewrite)(std::string);
  bool is_for_all_lines = false;
};

constexpr std::array<Remedy, 4> remedies{{
    {"invalid % escape", escape_special_registers},
    {"not supported for __shared__ variables", skip_constructors},
    {"an attribute list cannot appear here", put_alignment_first},
    {"expected expression", join_brackets, true},  // a launch may span lines
}};

}  // namespace

bool Leniency::mend(const std::string& file, std::optional<std::size_t> line,
                    std::string (*rewrite)(std::string)) {
  const std::string copy = work_ / digest_of(file);
  Words& lines = lines_[file];
  if (lines.empty()) {
    const std::string text = contents_of(file);
    for (const llvm::StringRef original : llvm::split(text, '\n')) lines.emplace_back(original);
    flags_.insert(flags_.end(), {"-Xclang", "-remap-file", "-Xclang", file + ';' + copy});
  }
  const Words before = lines;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!line || i + 1 == line) lines[i] = rewrite(lines[i]);
  }
  write_atomically(copy, llvm::join(lines, "\n"));
  return lines != before;
}

bool Leniency::relax(const std::string& messages) {
  const llvm::Regex located("^(\033\\[[0-9;]*m)*(.+):([0-9]+):[0-9]+: .*(error|note): ");
  bool relaxed = false;
  auto remedy = remedies.end();  // for the latest error, and its notes
  for (const llvm::StringRef message : llvm::split(messages, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!located.match(message, &parts)) continue;
    if (parts[4] == "error") {
      remedy = llvm::find_if(remedies, [&](Remedy each) { return message.contains(each.error); });
    }
    if (remedy == remedies.end()) continue;
    std::optional<std::size_t> line;
    if (!remedy->is_for_all_lines) line = std::stoul(parts[3].str());
    relaxed |= mend(parts[2].str(), line, remedy->rewrite);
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

Words last_resort(const Words& users_flags, int wave_size, const std::string& messages) {
  Words flags;
  // The vendors' default. C++20 takes names that programs use, such as `lerp` and `concept`.
  if (llvm::none_of(users_flags, [](const std::string& flag) { return flag.starts_with("-std="); }))
    flags.emplace_back("-std=c++17");
  // Not from the start, since libraries take it to mean that nvcc's own built-ins exist.
  if (wave_size == 32 && !llvm::Regex("thrust|cub::|cub/").match(messages))
    flags.emplace_back("-D__NVCC__");
  return flags;
}

std::string remark_on(const std::string& messages) {
  const llvm::Regex nested_launch(
      "reference to __global__ function '[^']*' in __(global|device)__|"
      "kernel launch from __device__ or __global__ function|"
      "call to __global__ function from __(global|device)__|"
      "host/calls.h:[^\n]*call to __host__ function from __(global|device)__");
  if (nested_launch.match(messages))
    return "kstudy cc: the emulator lacks launches and runtime calls from a kernel\n";
  const llvm::Regex math_library(
      "'((cu|hip|roc)(rand|fft|sparse|solver|blas|dnn|tensor)|npp|nccl|rccl)[^']*' file not found");
  if (math_library.match(messages))
    return "kstudy cc: the emulator lacks the vendors' math libraries\n";
  if (llvm::Regex("included from [^\n]*\\.c:.*vector_types\\.h:[0-9:]* error").match(messages))
    return "kstudy cc: the emulator's runtime headers are C++; a C file cannot include them\n";
  if (messages.find("'omp.h' file not found") != std::string::npos)
    return "kstudy cc: OpenMP needs clang's runtime, such as Debian's libomp-19-dev\n";
  return "";
}

}  // namespace kstudy::emulator
