#include "harness/cli/user_headers.hpp"

#include <cctype>
#include <fstream>
#include <sstream>

#include "harness/cli/installation.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;

// Whatever a directive has in quotes or angle brackets, since a macro may hold a header's name too.
std::vector<std::string> header_names(std::string_view text) {
  std::vector<std::string> names;
  for (const std::string_view line : lines_of(text)) {
    if (line.find('#') == line.npos && line.find("__has_include") == line.npos) continue;
    for (std::size_t start = 0; (start = line.find_first_of("\"<", start)) != line.npos;) {
      const std::size_t end = line.find(line[start] == '<' ? '>' : '"', start + 1);
      if (end != line.npos) names.emplace_back(line.substr(start + 1, end - start - 1));
      ++start;
    }
  }
  return names;
}

struct Search {
  const std::vector<fs::path>& folders;
  fs::path ours = fs::canonical(include_folder());
  Headers found{};

  void add(const fs::path& file, const std::string& more = "") {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) return;
    const fs::path path = fs::canonical(file);
    if (found.contains(path) || path.string().starts_with((ours / "kstudy/").string())) return;
    const std::string& text = found[path] =
        (std::ostringstream() << std::ifstream(path).rdbuf()).str();
    for (const std::string& name : header_names(more + text)) {
      add(file.parent_path() / name);
      for (const fs::path& folder : folders) add(folder / name);
      for (const fs::path system : {"/usr/local/include", "/usr/include"}) {
        if (fs::is_regular_file(system / name, ignored)) found.try_emplace(system / name);
      }
    }
  }
};

}  // namespace

Headers user_headers(const fs::path& file, const std::string& defines,
                     const std::vector<fs::path>& folders) {
  Search search{folders};
  search.add(file, defines);
  return search.found;
}

bool mentions(const Headers& headers, const std::string& name) {
  for (const auto& header : headers) {
    const std::string& text = header.second;
    const auto is_letter = [&](std::size_t i) {
      return i < text.size() &&
             (std::isalnum(static_cast<unsigned char>(text[i])) != 0 || text[i] == '_');
    };
    for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos; ++at) {
      if (!is_letter(at - 1) && !is_letter(at + name.size())) return true;
    }
  }
  return false;
}

}  // namespace kstudy
