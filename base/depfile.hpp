#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kstudy {

// The prerequisites of the Make rule that a compiler's -MD writes.
inline std::vector<std::string> parse_depfile(std::string_view text) {
  std::vector<std::string> words{""};
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view pair = text.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      words.back() += text[++i];
    } else if (text[i] == ' ' || text[i] == '\t' || text[i] == '\n' || pair == "\\\n") {
      if (words.back().ends_with(':')) words.clear();  // what came before was the target
      if (words.empty() || !words.back().empty()) words.emplace_back();
    } else {
      words.back() += text[i];
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

}  // namespace kstudy
