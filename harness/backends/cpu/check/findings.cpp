#include "harness/backends/cpu/check/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "harness/backends/cpu/check/source_lines.hpp"

namespace kstudy::emulator {
namespace {

constexpr int most_of_a_kind = 3;

struct Collected {
  std::vector<std::pair<Finding, const CodeSite*>> findings;
  std::set<std::tuple<FindingKind, const CodeSite*, const CodeSite*>> seen;
  std::set<const CodeSite*> racing;
};

Collected& collected() {
  static Collected& lasting = *new Collected;  // a variant's destructors may make HIP calls at exit
  return lasting;
}

bool same_lines(const Finding& a, const Finding& b) {
  return std::ranges::is_permutation(a.sites, b.sites, [](const auto& x, const auto& y) {
    return x.source.line == y.source.line && x.source.file == y.source.file;
  });
}

}  // namespace

std::string index_text(uint3 index) { return fmt::format("({},{},{})", index.x, index.y, index.z); }

bool is_known(FindingKind kind, std::initializer_list<const CodeSite*> sites) {
  const auto [low, high] = std::minmax(sites, std::less<>());
  return collected().seen.contains({kind, low, high});
}

bool is_news(FindingKind kind, std::initializer_list<const CodeSite*> sites) {
  const auto [low, high] = std::minmax(sites, std::less<>());
  if (!collected().seen.emplace(kind, low, high).second) return false;
  if (kind == FindingKind::race) collected().racing.insert(sites);
  // Unwritten reads that prove to be races are dropped later, so they are all kept for now.
  return kind == FindingKind::uninitialized_read ||
         std::ranges::count_if(collected().findings, [&](const auto& entry) {
           return entry.first.kind == kind;
         }) < most_of_a_kind;
}

Names names_of(std::initializer_list<Actor> actors) {
  Names names;
  for (const Actor& actor : actors) {
    std::string name = actor.host_work != nullptr
                           ? actor.host_work
                           : fmt::format("thread {} of block {}", index_text(actor.thread),
                                         index_text(actor.block));
    if (const SourceLine source = source_of(*actor.site); source.line != 0) {
      name += fmt::format(" at {}:{}", source.file.substr(source.file.rfind('/') + 1), source.line);
    }
    names.push_back(std::move(name));
  }
  return names;
}

void add_finding(FindingKind kind, std::initializer_list<Actor> actors, std::string message) {
  Finding finding{kind, std::move(message)};
  for (const Actor& actor : actors) {
    Site& site = finding.sites.emplace_back(Site{source_of(*actor.site)});
    if (actor.host_work != nullptr) continue;
    site.block = {actor.block.x, actor.block.y, actor.block.z};
    site.thread = {actor.thread.x, actor.thread.y, actor.thread.z};
  }
  auto& findings = collected().findings;
  if (std::ranges::none_of(findings, [&](const auto& entry) {
        return entry.first.kind == kind && same_lines(entry.first, finding);
      })) {
    findings.emplace_back(std::move(finding), actors.begin()->site);
  }
}

std::vector<Finding> take_findings() {
  Collected all = std::exchange(collected(), {});
  std::vector<Finding> findings;
  int unwritten_reads = 0;
  for (auto& [finding, site] : all.findings) {
    // A read that only came too early is a race: something does write that memory.
    if (finding.kind == FindingKind::uninitialized_read &&
        (all.racing.contains(site) || ++unwritten_reads > most_of_a_kind)) {
      continue;
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace kstudy::emulator
