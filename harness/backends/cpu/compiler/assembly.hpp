// Reading lines of g++'s assembly.
#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>
#include <vector>

namespace kstudy::emulator {

inline std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

inline bool is_instruction(std::string_view line) {
  return line.starts_with('\t') && !line.starts_with("\t.");
}

inline bool calls(std::string_view line, std::string_view prefix) {
  return (line.starts_with("\tcall\t") || line.starts_with("\tbl\t")) &&
         line.find(prefix) != std::string_view::npos;
}

inline bool is_block_hook(std::string_view line) { return calls(line, "__sanitizer_cov_trace_pc"); }

// ".L12" for the line ".L12:". Empty for other lines, and for the labels of debug information,
// such as ".LBB12:".
inline std::string_view jump_label(std::string_view line) {
  const bool is_label = line.size() > 3 && line.starts_with(".L") &&
                        std::isdigit(static_cast<unsigned char>(line[2])) != 0;
  return is_label ? line.substr(0, line.size() - 1) : std::string_view{};
}

// Where a jump goes; empty for other lines.
inline std::string_view jump_target(std::string_view line) {
  return line.starts_with("\tj") ? line.substr(line.rfind('\t') + 1) : std::string_view{};
}

}  // namespace kstudy::emulator
