#include "harness/cli/source_paths.hpp"

#include "base/source_text.hpp"
#include "harness/cli/installation.hpp"

namespace kstudy {
namespace {

void relocate(SourceLine& source) {
  const std::filesystem::path inside = std::filesystem::path(source.file)
                                           .lexically_normal()
                                           .lexically_relative(variants_folder_when_built());
  if (inside.empty() || *inside.begin() == "..") return;
  source.file = "variants" / inside;
  if (source.text.empty()) source.text = line_text(variants_folder() / inside, source.line);
}

}  // namespace

void relocate_sources(Result& result) {
  for (Finding& finding : result.findings) {
    for (Site& site : finding.sites) relocate(site.source);
  }
  if (!result.counters) return;
  for (LineCounts& line : result.counters->lines) relocate(line.source);
}

}  // namespace kstudy
