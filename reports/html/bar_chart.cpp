#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/html/charts.hpp"
#include "reports/html/markup.hpp"
#include "reports/wording.hpp"

namespace kstudy::html {
namespace {

constexpr int row_height = 37;
constexpr int ceiling_label_height = 22;

struct Bar {
  const Standing* standing = nullptr;
  double length = 0;  // in any unit
  double low = 0;     // the interval's ends, if there is one
  double high = 0;
  std::string figure{};
};

std::string speed_text(const Timing& timing) {
  return timing.gb_per_s > 0 ? number_text(timing.gb_per_s) + " GB/s" : time_text(timing.median_us);
}

Bar bar_for(const Standing& standing, Measure measure) {
  const Result& result = *standing.result;
  if (measure != Measure::time) {
    const Counters counters = result.counters.value_or(Counters{});
    return {.standing = &standing, .length = counters.modelled_cost, .figure = cost_text(counters)};
  }
  // Every variant moves the same bytes, so bandwidth goes as the inverse of time.
  const Timing& timing = *timing_of(result);
  Bar bar{.standing = &standing, .length = 1 / timing.median_us, .figure = speed_text(timing)};
  if (timing.low_us > 0 && timing.high_us > timing.low_us) {
    bar.low = 1 / timing.high_us;
    bar.high = 1 / timing.low_us;
  }
  if (const auto percent = standing.percent_of_ceiling)
    bar.figure += fmt::format(" · {:.1f}%", *percent);
  return bar;
}

std::string bar_row(const Bar& bar, int top, double to_percent, double track) {
  const Result& result = *bar.standing->result;
  const char* style = bar.standing->rank == 1       ? "best"
                      : result.role == Role::vendor ? "vendor"
                                                    : "other";
  std::string svg = element("title", result.description);
  svg += element(fmt::format(R"(text y="{}")", top + 13),
                 result.variant + (bar.standing->tied ? " (tie)" : ""));
  svg +=
      element(fmt::format(R"(text class="figure" x="100%" dx="-6" y="{}")", top + 13), bar.figure);
  svg += fmt::format(R"(<rect class="track" y="{0}" width="{1:.2f}%" height="10" rx="2"/>)"
                     R"(<rect class="bar" y="{0}" width="{2:.2f}%" height="10" rx="2"/>)",
                     top + 18, track * to_percent, bar.length * to_percent);
  if (bar.high > 0) {
    svg +=
        fmt::format(R"(<g class="interval"><line x1="{0:.2f}%" x2="{1:.2f}%" y1="{2}" y2="{2}"/>)"
                    R"(<line x1="{0:.2f}%" x2="{0:.2f}%" y1="{3}" y2="{4}"/>)"
                    R"(<line x1="{1:.2f}%" x2="{1:.2f}%" y1="{3}" y2="{4}"/></g>)",
                    bar.low * to_percent, bar.high * to_percent, top + 23, top + 19, top + 27);
  }
  return wrap(fmt::format(R"(g class="{}")", style), svg) + "\n";
}

}  // namespace

std::string bar_chart(const RankedCase& ranked) {
  const Timing* ceiling = ranked.ceiling != nullptr ? timing_of(*ranked.ceiling) : nullptr;
  const double ceiling_length = ceiling != nullptr ? 1 / ceiling->median_us : 0;
  std::vector<Bar> bars;
  double longest = ceiling_length;
  for (const Standing& standing : ranked.standings) {
    if (standing.rank == 0) continue;
    const Bar& bar = bars.emplace_back(bar_for(standing, ranked.measure));
    longest = std::max({longest, bar.length, bar.high});
  }
  if (bars.empty()) return "";

  const double to_percent = 99.8 / longest;
  std::string svg;
  int top = 0;
  if (ceiling != nullptr) {
    const double x = ceiling_length * to_percent;
    top = ceiling_label_height;
    svg += element(fmt::format(R"(text class="{}" x="{:.2f}%" dx="{}" y="12")",
                               x > 50 ? "figure" : "axis", x, x > 50 ? -6 : 6),
                   "ceiling " + speed_text(*ceiling));
    svg += fmt::format(R"(<line class="ceiling" x1="{0:.2f}%" x2="{0:.2f}%" y2="100%"/>)", x);
  }
  for (const Bar& bar : bars) {
    svg += bar_row(bar, top, to_percent, ceiling_length);
    top += row_height;
  }
  const char* what =
      ranked.measure == Measure::time ? "Bandwidth by variant" : "Modelled cost by variant";
  return wrap(
      fmt::format(R"(svg class="bars" width="100%" height="{}" role="img" aria-label="{}, {}")",
                  top, what, escaped(case_label(*ranked.problem))),
      svg);
}

}  // namespace kstudy::html
