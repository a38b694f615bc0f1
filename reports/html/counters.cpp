#include <fmt/core.h>

#include "reports/counts.hpp"
#include "reports/html/markup.hpp"
#include "reports/html/sections.hpp"
#include "reports/wording.hpp"

namespace kstudy::html {
namespace {

// Adds the columns that add_row() fills from the counts.
Table with_count_columns(std::vector<Column> columns) {
  for (const char* heading :
       {"sectors a load", "sectors a store", "shared requests", "worst conflict", "extra passes",
        "barriers", "shuffles", "atomics", "idle lanes"}) {
    columns.push_back({heading, Column::number});
  }
  return {.columns = std::move(columns)};
}

std::string sectors_cell(double sectors, const Traffic& traffic) {
  if (sectors == 0) return "";
  if (traffic.ideal_sectors == 0) return short_number_text(sectors);
  return fmt::format("{} ({} efficient)", short_number_text(sectors), coalescing_text(traffic));
}

void add_row(Table& cells, std::vector<std::string> row, const Counts& counts, double loads,
             double stores) {
  row.insert(row.end(), {sectors_cell(loads, counts.loads), sectors_cell(stores, counts.stores),
                         count_text(counts.shared_requests), conflict_text(counts),
                         count_text(counts.bank_conflicts), count_text(counts.barriers),
                         count_text(counts.shuffles), count_text(counts.atomics),
                         counts.idle_lanes > 0 ? number_text(idle_percent(counts), 2) + "%" : ""});
  cells.rows.push_back(std::move(row));
}

std::string by_line(const std::string& variant, const Counters& counted) {
  if (counted.lines.empty()) return "";
  Table cells = with_count_columns({{"line"}, {"source", Column::source}});
  for (const auto& [source, counts] : counted.lines) {
    const std::string file = source.file.substr(source.file.rfind('/') + 1);
    add_row(cells, {fmt::format("{}:{}", file, source.line), source.text}, counts,
            sectors_per_request(counts.loads), sectors_per_request(counts.stores));
  }
  return folded(variant + ", line by line", table(without_empty_columns(cells)));
}

}  // namespace

std::string counters(const RankedCase& ranked) {
  Table cells = with_count_columns({{"variant"},
                                    {"counted on"},
                                    {"moved / needed", Column::number},
                                    {"launches", Column::number}});
  std::string lines;
  for (const Standing& standing : ranked.standings) {
    const Result& result = *standing.result;
    if (!result.counters) continue;
    const Counters& counted = *result.counters;
    add_row(cells,
            {result.variant, counted.shape == result.problem.shape ? "" : shape_text(counted.shape),
             traffic_text(counted), count_text(counted.launches)},
            counted.total, load_sectors_per_request(counted), store_sectors_per_request(counted));
    lines += by_line(result.variant, counted);
  }
  if (cells.rows.empty()) return "";
  return folded("Counters from the emulator", table(without_empty_columns(cells)) + lines);
}

std::string resources(const RankedCase& ranked) {
  Table cells{.columns = {{"variant"},
                          {"registers", Column::number},
                          {"shared", Column::number},
                          {"spills", Column::number},
                          {"threads a block", Column::number},
                          {"occupancy", Column::number},
                          {"kernel", Column::source}}};
  for (const Standing& standing : ranked.standings) {
    for (const KernelResources& kernel : standing.result->resources) {
      cells.rows.push_back(
          {standing.result->variant, count_text(kernel.registers), bytes_text(kernel.shared_bytes),
           bytes_text(kernel.spill_bytes), count_text(kernel.block_threads),
           kernel.occupancy > 0 ? fmt::format("{:.0f}%", 100 * kernel.occupancy) : "",
           kernel.kernel});
    }
  }
  if (cells.rows.empty()) return "";
  return folded("Registers, shared memory and occupancy", table(without_empty_columns(cells)));
}

}  // namespace kstudy::html
