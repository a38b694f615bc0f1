#include "harness/cli/source_paths.hpp"

#include <regex>
#include <sstream>

#include "base/source_text.hpp"
#include "harness/cli/installation.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;

void relocate(SourceLine& source) {
  const fs::path file = fs::path(source.file).lexically_normal();
  // The emulator reaches CUB and its kin through links in its cache. Their files are named as they
  // are included, and so are never copied into a report.
  static const std::regex library(".*/emulator/libraries-[0-9a-f]+/");
  source.file = std::regex_replace(source.file, library, "");
  for (const auto& [folder, now] :
       {std::pair("variants", variants_folder()), {"include", include_folder()}}) {
    const fs::path inside =
        file.lexically_relative(variants_folder_when_built().parent_path() / folder);
    if (inside.empty() || *inside.begin() == "..") continue;
    source.file = folder / inside;
    if (source.text.empty()) source.text = line_text(now / inside, source.line);
  }
}

void for_each_source(Result& result, auto visit) {
  for (Finding& finding : result.findings) {
    for (Site& site : finding.sites) {
      visit(site.source);
      for (SourceLine& caller : site.callers) visit(caller);
    }
  }
  if (!result.counters) return;
  for (LineCounts& line : result.counters->lines) visit(line.source);
  for (Bottleneck& bottleneck : result.counters->bottlenecks) visit(bottleneck.source);
}

// The line's own text tells a user's "variants/..." from kstudy's.
std::optional<std::string> whole_text(const SourceLine& source) {
  constexpr std::uintmax_t most_bytes = 1 << 18;
  for (const fs::path& folder :
       {fs::path(), variants_folder().parent_path(), include_folder().parent_path()}) {
    const fs::path file = folder / source.file;
    std::error_code absent;
    if (fs::file_size(file, absent) > most_bytes || line_text(file, source.line) != source.text) {
      continue;
    }
    std::ostringstream whole;
    whole << std::ifstream(file).rdbuf();
    std::string text = std::move(whole).str();
    std::erase(text, '\r');
    return text;
  }
  return std::nullopt;
}

}  // namespace

void relocate_sources(Result& result) { for_each_source(result, relocate); }

void attach_sources(Report& report) {
  for (Result& result : report.results) {
    for_each_source(result, [&](const SourceLine& source) {
      if (source.text.empty() || report.sources.contains(source.file)) return;
      if (const auto text = whole_text(source)) report.sources[source.file] = *text;
    });
  }
}

}  // namespace kstudy
