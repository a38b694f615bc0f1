#include "reports/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "reports/case_table.hpp"
#include "reports/tuning.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

// A text, and the variants and cases whose results bear it.
struct Bearers {
  std::string text;
  std::set<std::string> variants{};
  std::set<const RankedCase*> cases{};
};

template <class TextOf>
std::vector<Bearers> by_text(std::span<const RankedCase> cases, TextOf text_of) {
  std::vector<Bearers> groups;
  std::map<std::string, std::size_t> places;
  for (const RankedCase& ranked : cases) {
    for (const Standing& standing : ranked.standings) {
      const std::string text = text_of(*standing.result);
      if (text.empty()) continue;
      const std::size_t place = places.try_emplace(text, groups.size()).first->second;
      if (place == groups.size()) groups.push_back({text});
      groups[place].variants.insert(family_of(*standing.result));
      groups[place].cases.insert(&ranked);
    }
  }
  return groups;
}

std::string names_of(const Bearers& group) {
  return joined({group.variants.begin(), group.variants.end()});
}

std::string who(const Bearers& group, const RankedStudy& study) {
  const bool all = std::ranges::all_of(
      study.variants, [&](const std::string& variant) { return group.variants.contains(variant); });
  return all && study.variants.size() > 2 ? "every variant" : names_of(group);
}

// A reason that ends in its case's type, "does not accept f16 sum", in two: before it, and from it.
std::pair<std::string, std::string> split_at_type(const Result& result) {
  const Case& problem = result.problem;
  const std::string type = problem.dtype + (problem.op.empty() ? "" : " " + problem.op);
  if (!result.reason.ends_with(" " + type)) return {result.reason, ""};
  return {result.reason.substr(0, result.reason.size() - type.size()), type};
}

std::string tally_text(const Tally& tally) {
  std::vector<std::string> parts;
  if (tally.failed > 0) parts.push_back(fmt::format("{} FAILED", tally.failed));
  if (tally.passed > 0) parts.push_back(fmt::format("{} passed", tally.passed));
  if (tally.sampled > 0) parts.back() += fmt::format(" ({} sampled)", tally.sampled);
  if (tally.skipped > 0) parts.push_back(fmt::format("{} skipped", tally.skipped));
  return joined(parts);
}

}  // namespace

void Tally::add(const Result& result) {
  if (result.sampled && result.status == Status::passed) ++sampled;
  ++(result.status == Status::passed ? passed : result.status == Status::failed ? failed : skipped);
}

Tally tally(const Report& report) {
  Tally all;
  for (const Result& result : report.results) all.add(result);
  return all;
}

Table verdict_table(const RankedStudy& study) {
  const RankedCase* leading = leading_case(study);
  std::map<std::string, Tally> tallies;
  std::map<std::string, std::string> explanations;
  std::map<std::string, std::string> families;
  for (const RankedCase& ranked : study.cases) {
    for (const Standing& standing : ranked.standings) {
      const std::string& family = families[standing.result->variant] = family_of(*standing.result);
      tallies[family].add(*standing.result);
      if (&ranked == leading) explanations.emplace(family, standing.result->explanation);
    }
  }
  Table table{.columns = {{"variant"},
                          {counted(study.cases.size(), "case")},
                          {leading != nullptr ? "why, on " + case_label(*leading->problem) : ""}}};
  for (const std::string& variant : study.variants) {
    const std::string& family = families[variant];
    const auto unshown = tallies.extract(family);
    if (!unshown) continue;
    const auto size = std::ranges::count(families, family, [](const auto& f) { return f.second; });
    const std::string label =
        family == variant ? variant : fmt::format("{} ({})", family, counted(size, "combination"));
    table.rows.push_back({label, tally_text(unshown.mapped()), explanations[family]});
  }
  return without_empty_columns(table);
}

std::string agreement_line(const RankedStudy& study) {
  std::size_t compared = 0;
  std::size_t agreed = 0;
  for (const RankedCase& ranked : study.cases) {
    const auto groups = agreeing_groups(ranked);
    if (groups.empty() || (groups.size() == 1 && groups[0].size() == 1)) continue;
    ++compared;
    if (groups.size() == 1) ++agreed;
  }
  if (compared == 0) return "";
  return fmt::format("the variants that passed agree bit for bit on {} of {}", agreed,
                     counted(compared, "case"));
}

std::vector<std::string> output_lines(const RankedCase& ranked) {
  const auto groups = by_text(std::span(&ranked, 1), [](const Result& result) {
    return result.status == Status::passed ? result.output_value : "";
  });
  std::vector<std::string> lines;
  lines.reserve(groups.size());
  for (const Bearers& group : groups) {
    lines.push_back(fmt::format("{} = {}{}", case_label(*ranked.problem), group.text,
                                groups.size() > 1 ? " (" + names_of(group) + ")" : ""));
  }
  return lines;
}

std::vector<std::string> note_lines(const RankedStudy& study) {
  std::vector<std::string> lines;
  for (const Bearers& group : by_text(study.cases, [](const Result& r) { return r.note; })) {
    lines.push_back(fmt::format("note on {}: {}", who(group, study), group.text));
  }
  return lines;
}

std::vector<std::string> skip_lines(const RankedStudy& study) {
  // One variant's reasons that differ only in the type become one.
  std::map<std::pair<std::string, std::string>, std::set<std::string>> types;
  for (const RankedCase& ranked : study.cases) {
    for (const Standing& standing : ranked.standings) {
      const auto [stem, type] = split_at_type(*standing.result);
      if (!type.empty()) types[{standing.result->variant, stem}].insert(type);
    }
  }
  const auto reason = [&](const Result& result) -> std::string {
    if (result.status != Status::skipped || is_ruled_out(result)) return "";
    const std::string stem = split_at_type(result).first;
    const std::set<std::string>& all = types[{result.variant, stem}];
    return stem + joined({all.begin(), all.end()});
  };
  std::vector<std::string> lines;
  if (std::string line = ruled_out_line(study); !line.empty()) lines.push_back(std::move(line));
  for (const Bearers& group : by_text(study.cases, reason)) {
    lines.push_back(fmt::format("skipped {} on {}: {}", who(group, study),
                                counted(group.cases.size(), "case"), group.text));
  }
  return lines;
}

std::vector<Failures> failures_of(const RankedStudy& study) {
  std::map<std::string, Failures> by_variant;
  std::set<std::pair<std::string, std::string>> seen;
  for (const RankedCase& ranked : study.cases) {
    for (const Standing& standing : ranked.standings) {
      const Result& result = *standing.result;
      if (result.status != Status::failed) continue;
      const std::string& family = family_of(result);
      Failures& failures = by_variant.try_emplace(family, Failures{family}).first->second;
      const bool is_new = seen.emplace(family, finding_kinds(result)).second;
      auto& results = failures.results;
      results.insert(is_new ? results.begin() + failures.distinct++ : results.end(), &result);
    }
  }
  std::vector<Failures> all;
  all.reserve(by_variant.size());
  for (auto& [variant, failures] : by_variant) all.push_back(std::move(failures));
  return all;
}

std::string diagnostic_line(const Finding& finding) {
  std::string text = fmt::format("{}: {}", name_of(finding.kind), finding.message);
  for (const Site& site : finding.sites) {
    if (site.source.file.empty() || site.source.line == 0) continue;
    return fmt::format("{}:{}:{}: error: {}", site.source.file, site.source.line,
                       std::max(site.column, 1), text);
  }
  return text;
}

std::string source_lines(const Finding& finding) {
  const auto text_of = [](const SourceLine& source) {
    return fmt::format("{}:{}{}{}", source.file, source.line, source.text.empty() ? "" : ": ",
                       source.text);
  };
  std::vector<std::string> places;
  for (const Site& site : finding.sites) {
    if (site.source.file.empty()) continue;
    std::string place = text_of(site.source);
    for (const SourceLine& caller : site.callers) place += "\n  called from " + text_of(caller);
    if (places.empty() || places.back() != place) places.push_back(place);
  }
  return joined(places, "\n");
}

}  // namespace kstudy
