#include "reports/tuning.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "reports/wording.hpp"

namespace kstudy {

const std::string& family_of(const Result& result) {
  return result.macros.empty() ? result.variant : result.configuration_of;
}

bool is_ruled_out(const Result& result) {
  return !result.macros.empty() && result.reason.starts_with(ruled_out_prefix);
}

std::string ruled_out_line(const RankedStudy& study) {
  std::set<std::string> names;
  const Result* example = nullptr;
  for (const RankedCase& ranked : study.cases) {
    for (const Standing& standing : ranked.standings) {
      if (!is_ruled_out(*standing.result)) continue;
      names.insert(standing.result->variant);
      if (example == nullptr) example = standing.result;
    }
  }
  if (example == nullptr) return "";
  return fmt::format(
      "skipped {} that a static_assert or the device's limits rule out, such as {}: {}",
      counted(names.size(), "combination"), example->variant,
      example->reason.substr(ruled_out_prefix.size()));
}

Table with_macro_columns(const Table& table, const RankedCase& ranked) {
  constexpr std::size_t most_combinations = 10;
  std::set<std::string> names;
  for (const Standing& standing : ranked.standings) {
    for (const auto& macro : standing.result->macros) names.insert(macro.first);
  }
  Table wider{.columns = table.columns};
  auto column = wider.columns.begin() + 1;
  for (const std::string& name : names)
    column = wider.columns.insert(column + 1, {name, Column::number});

  std::map<std::string, std::size_t> shown;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const Result& result = *ranked.standings[i].result;
    std::vector<std::string> row = table.rows[i];
    if (!result.macros.empty()) {
      row[1] = family_of(result);
      if (ranked.standings[i].rank == 0 || ++shown[row[1]] > most_combinations) continue;
    }
    auto cell = row.begin() + 1;
    for (const std::string& name : names) {
      cell = row.insert(cell + 1, result.macros.contains(name) ? result.macros.at(name) : "");
    }
    wider.rows.push_back(row);
  }
  return wider;
}

}  // namespace kstudy
