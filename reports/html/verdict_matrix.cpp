#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "reports/case_table.hpp"
#include "reports/html/markup.hpp"
#include "reports/html/sections.hpp"
#include "reports/verdicts.hpp"
#include "reports/wording.hpp"

namespace kstudy::html {
namespace {

// A sweep's many variants get several matrices.
constexpr std::size_t most_columns = 12;
constexpr std::size_t most_unfolded_cases = 12;

// Where a case's outputs differ, a letter for each group that agrees.
std::map<const Result*, std::string> agreement_letters(const RankedCase& ranked) {
  const auto groups = agreeing_groups(ranked);
  std::map<const Result*, std::string> letters;
  for (std::size_t i = 0; groups.size() > 1 && i < groups.size(); ++i) {
    const std::string letter = static_cast<char>('a' + i % 26) + count_text(i / 26);
    for (const Result* result : groups[i]) letters[result] = letter;
  }
  return letters;
}

std::string verdict_cell(const Result& result, const std::string& letter) {
  if (result.status == Status::failed) return element(R"(td class="bad")", verdict_text(result));
  if (result.status == Status::skipped) {
    return wrap(fmt::format(R"(td class="skip" title="{}")", escaped(result.reason)), "skipped");
  }
  if (result.sampled) return R"(<td class="skip" title="Its values were not checked">sampled</td>)";
  return wrap(R"(td class="good")", letter.empty() ? "✓" : "✓ " + letter);
}

}  // namespace

std::string verdict_matrix(const RankedStudy& study) {
  std::map<std::string, std::size_t> columns;
  for (const std::string& variant : study.variants) columns.emplace(variant, columns.size());
  const auto width_of = [&](std::size_t matrix) {
    return std::min(most_columns, columns.size() - matrix * most_columns);
  };

  std::map<std::size_t, std::string> bodies;
  bool any_letters = false;
  for (const RankedCase& ranked : study.cases) {
    auto letters = agreement_letters(ranked);
    any_letters = any_letters || !letters.empty();
    std::map<std::size_t, std::vector<std::string>> rows;
    for (const Standing& standing : ranked.standings) {
      if (standing.result->role == Role::ceiling) continue;
      const std::size_t column = columns.at(standing.result->variant);
      std::vector<std::string>& row = rows[column / most_columns];
      row.resize(width_of(column / most_columns), "<td></td>");
      row[column % most_columns] = verdict_cell(*standing.result, letters[standing.result]);
    }
    const bool failed = std::ranges::any_of(ranked.standings, [](const Standing& standing) {
      return standing.result->status == Status::failed;
    });
    const std::string label =
        element(failed ? R"(th class="bad")" : "th", case_label(*ranked.problem));
    for (const auto& [matrix, row] : rows) {
      bodies[matrix] += wrap("tr", label + joined(row, "")) + "\n";
    }
  }

  std::string matrices;
  for (const auto& [matrix, body] : bodies) {
    std::string head = "<th>case</th>";
    for (std::size_t i = 0; i < width_of(matrix); ++i)
      head += element("th", study.variants[matrix * most_columns + i]);
    matrices += wrap(
        R"(div class="scroll")",
        wrap(R"(table class="matrix")", wrap("thead", wrap("tr", head)) + wrap("tbody", body)));
  }
  if (any_letters) {
    matrices +=
        "<small>Where outputs differ within their bound, those with the same letter agree bit for "
        "bit.</small>";
  }

  std::vector<std::string> notes;
  if (const std::string line = agreement_line(study); !line.empty()) notes.push_back(line);
  for (const std::string& line : note_lines(study)) notes.push_back(line);
  for (const std::string& line : skip_lines(study)) notes.push_back(line);
  return list(notes) + folded("Each variant on " + counted(study.cases.size(), "case"), matrices,
                              study.cases.size() <= most_unfolded_cases);
}

}  // namespace kstudy::html
