// Each variant's source, with what was counted and found beside its lines.
#include <fmt/core.h>

#include <map>

#include "reports/counts.hpp"
#include "reports/html/markup.hpp"
#include "reports/html/sections.hpp"
#include "reports/names.hpp"
#include "reports/wording.hpp"

namespace kstudy::html {
namespace {

struct Remarks {
  std::vector<std::string> counts;
  std::map<FindingKind, std::string> findings;  // the first message of each kind
  bool binds = false;
};

using Listing = std::map<std::string, std::map<int, Remarks>>;  // by file and line

std::vector<std::string> count_remarks(const Counts& counts) {
  std::vector<std::string> remarks;
  for (const auto& [traffic, noun] : {std::pair(counts.loads, "load"), {counts.stores, "store"}}) {
    if (traffic.requests == 0) continue;
    remarks.push_back(
        fmt::format("{}, {} efficient", counted(traffic.requests, noun), coalescing_text(traffic)));
  }
  for (const auto& [count, noun] : {std::pair(counts.shared_requests, "shared request"),
                                    {counts.barriers, "barrier"},
                                    {counts.shuffles, "shuffle"},
                                    {counts.atomics, "atomic"}}) {
    if (count > 0) remarks.push_back(counted(count, noun));
  }
  if (counts.worst_bank_conflict > 1) remarks.push_back(conflict_text(counts) + " bank conflicts");
  if (idle_percent(counts) >= 1) {
    remarks.push_back(fmt::format("{:.0f}% of lanes idle", idle_percent(counts)));
  }
  return remarks;
}

void add_counters(Listing& listing, const Counters& counters) {
  for (const auto& [source, counts] : counters.lines) {
    listing[source.file][source.line].counts = count_remarks(counts);
  }
  if (counters.bottlenecks.empty()) return;
  const Bottleneck& first = counters.bottlenecks.front();
  Remarks& remarks = listing[first.source.file][first.source.line];
  remarks.binds = true;
  remarks.counts.push_back(fmt::format("the model's limit: {}", name_of(first.limit)));
}

std::string row(int number, std::string_view code, const Remarks& remarks) {
  std::string notes = escaped(joined(remarks.counts, "; "));
  for (const auto& [kind, message] : remarks.findings) {
    notes += wrap("div", element("b", name_of(kind)) + " " + escaped(message));
  }
  const char* tag = !remarks.findings.empty() ? R"(tr class="found")"
                    : remarks.binds           ? R"(tr class="binds")"
                                              : "tr";
  return wrap(tag, element("td", std::to_string(number)) + element("td", code) + wrap("td", notes));
}

std::string files_of(Listing& listing, const Report& report) {
  std::string html;
  for (auto& [file, remarks] : listing) {
    const auto source = report.sources.find(file);
    if (source == report.sources.end()) continue;
    std::string rows;
    int number = 0;
    for (const std::string_view code : lines_of(source->second)) {
      ++number;
      rows += row(number, code, remarks[number]) + "\n";
    }
    html += element("small", file) +
            wrap(R"(div class="scroll")", wrap(R"(table class="listing")", rows));
  }
  return html;
}

}  // namespace

std::string source_view(const RankedStudy& study, const Report& report) {
  const RankedCase* leading = leading_case(study);
  std::map<std::string, Listing> listings;
  for (const RankedCase& ranked : study.cases) {
    for (const Standing& standing : ranked.standings) {
      const Result& result = *standing.result;
      Listing& listing = listings[result.variant];
      if (&ranked == leading && result.counters) add_counters(listing, *result.counters);
      for (const Finding& finding : result.findings) {
        for (const Site& site : finding.sites) {
          listing[site.source.file][site.source.line].findings.emplace(finding.kind,
                                                                       finding.message);
        }
      }
    }
  }
  std::string html;
  for (const std::string& variant : study.variants) {
    const std::string files = files_of(listings[variant], report);
    if (!files.empty()) html += folded(variant, files);
  }
  if (html.empty()) return "";
  const std::string where =
      leading ? ", with the counters of " + case_label(*leading->problem) : "";
  return element("h3", "Source" + where) + html;
}

}  // namespace kstudy::html
