#include "harness/cli/source_paths.hpp"

#include "base/source_text.hpp"
#include "harness/cli/installation.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;

void relocate(SourceLine& source) {
  const fs::path file = fs::path(source.file).lexically_normal();
  for (const auto& [folder, now] :
       {std::pair("variants", variants_folder()), {"include", include_folder()}}) {
    const fs::path inside =
        file.lexically_relative(variants_folder_when_built().parent_path() / folder);
    if (inside.empty() || *inside.begin() == "..") continue;
    source.file = folder / inside;
    if (source.text.empty()) source.text = line_text(now / inside, source.line);
  }
}

}  // namespace

void relocate_sources(Result& result) {
  for (Finding& finding : result.findings) {
    for (Site& site : finding.sites) {
      relocate(site.source);
      for (SourceLine& caller : site.callers) relocate(caller);
    }
  }
  if (!result.counters) return;
  for (LineCounts& line : result.counters->lines) relocate(line.source);
}

}  // namespace kstudy
