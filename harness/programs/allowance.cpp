#include "harness/programs/allowance.hpp"

#include <algorithm>
#include <climits>
#include <filesystem>
#include <sstream>

#include "harness/flags/flag_values.hpp"
#include "harness/flags/unknown_name.hpp"

namespace kstudy {

bool Allowance::covers(const Finding& finding) const {
  const auto is_here = [&](const SourceLine& source) {
    return (line == 0 || source.line == line) &&
           (source.file.ends_with('/' + file) ||
            source.file == std::filesystem::weakly_canonical(file));
  };
  return finding.kind == kind &&
         (file.empty() || std::ranges::any_of(finding.sites, [&](const Site& site) {
            return is_here(site.source) || std::ranges::any_of(site.callers, is_here);
          }));
}

std::vector<Allowance> parse_allowances(const std::string& list) {
  std::vector<Allowance> allowances;
  std::istringstream items(list);
  for (std::string item; std::getline(items, item, ',');) {
    std::istringstream parts(item);
    std::string kind;
    std::string file;
    std::string line;
    std::getline(std::getline(std::getline(parts, kind, ':'), file, ':'), line);
    require_known("finding kind", kind,
                  std::vector<std::string>(finding_kind_names.begin(), finding_kind_names.end()));
    allowances.push_back({static_cast<FindingKind>(std::ranges::find(finding_kind_names, kind) -
                                                   finding_kind_names.begin()),
                          file,
                          line.empty() ? 0
                                       : static_cast<int>(parse_whole_number("the line of --allow",
                                                                             line, 1, INT_MAX))});
  }
  return allowances;
}

}  // namespace kstudy
