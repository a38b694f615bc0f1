// The text of a source line, as a report quotes it.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace kstudy {

// Without the blanks around it. Empty if there is no such file or line.
inline std::string line_text(const std::filesystem::path& file, int number) {
  std::ifstream source(file);
  std::string text;
  for (int line = 0; line < number; ++line) {
    if (!std::getline(source, text)) return "";
  }
  text.erase(text.find_last_not_of(" \t\r") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

}  // namespace kstudy
