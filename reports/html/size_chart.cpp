#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "reports/html/charts.hpp"
#include "reports/html/markup.hpp"
#include "reports/wording.hpp"

namespace kstudy::html {
namespace {

constexpr int plot_height = 240;
constexpr std::size_t colours = 10;  // as many as the style sheet has

struct Point {
  double log_size = 0;  // base 2, of the element count
  double gb_per_s = 0;
  const Case* problem = nullptr;
};

struct Series {
  std::string name{};
  std::string style{};
  std::vector<Point> points{};
};

struct Axes {
  int first = 64;  // powers of two
  int last = 0;
  double step = 0;  // GB/s between grid lines
  double top = 0;

  double x(double log_size) const { return 100 * (log_size - first) / (last - first); }
  double y(double gb_per_s) const { return plot_height * (1 - gb_per_s / top); }
};

// A colour for each variant, from the best down, the same in all of a study's charts.
std::vector<Series> empty_series(const RankedCase& leading) {
  std::vector<Series> all{{"ceiling", "ceiling"}};
  for (const Standing& standing : leading.standings) {
    if (standing.rank == 0 || !standing.result->configuration_of.empty()) continue;
    if (all.size() > colours) break;
    all.push_back({standing.result->variant, fmt::format("s{}", all.size())});
  }
  return all;
}

void add_points(std::vector<Series>& all, const RankedCase& ranked) {
  const std::uint64_t count = element_count(ranked.problem->shape);
  for (const Standing& standing : ranked.standings) {
    const Timing* timing = timing_of(*standing.result);
    if (count == 0 || timing == nullptr || !(timing->gb_per_s > 0)) continue;
    const auto series = standing.result == ranked.ceiling
                            ? all.begin()
                            : std::ranges::find(all.begin() + 1, all.end(),
                                                standing.result->variant, &Series::name);
    if (series != all.end())
      series->points.push_back({std::log2(count), timing->gb_per_s, ranked.problem});
  }
}

Axes axes_for(const std::vector<Series>& all) {
  Axes axes;
  double fastest = 0;
  for (const Series& series : all) {
    for (const Point& point : series.points) {
      axes.first = std::min(axes.first, static_cast<int>(std::floor(point.log_size + 0.01)));
      axes.last = std::max(axes.last, static_cast<int>(std::ceil(point.log_size - 0.01)));
      fastest = std::max(fastest, point.gb_per_s);
    }
  }
  const double decade = std::pow(10, std::floor(std::log10(fastest)));
  axes.step = decade * (fastest > 5 * decade ? 2 : fastest > 3.5 * decade ? 1 : 0.5);
  axes.top = std::ceil(fastest / axes.step) * axes.step;
  return axes;
}

std::string grid(const Axes& axes) {
  std::string svg;
  for (int i = 0; i < 10 && i * axes.step < 1.01 * axes.top; ++i) {
    svg += fmt::format(R"(<line class="grid" x2="100%" y1="{0:.1f}" y2="{0:.1f}"/>)"
                       R"(<text class="figure" x="-8" dy="4" y="{0:.1f}">{1}</text>)",
                       axes.y(i * axes.step), short_number_text(i * axes.step));
  }
  for (int power = axes.first; power <= axes.last; power += (axes.last - axes.first + 5) / 6) {
    svg += fmt::format(R"(<text class="tick" x="{:.2f}%" y="{}">2<tspan dy="-5">{}</tspan></text>)",
                       axes.x(power), plot_height + 20, power);
  }
  return svg;
}

// A dot for each case. Shapes of about one size differ, so the line goes through their mean.
std::string plot(const Series& series, const Axes& axes) {
  std::map<long, std::vector<Point>> by_size;
  for (const Point& point : series.points) by_size[std::lround(point.log_size)].push_back(point);
  std::string svg;
  std::optional<Point> previous;
  for (const auto& [size, points] : by_size) {
    Point mean;
    for (const Point& point : points) {
      mean.log_size += point.log_size / points.size();
      mean.gb_per_s += point.gb_per_s / points.size();
      svg += wrap(fmt::format(R"(circle cx="{:.2f}%" cy="{:.1f}" r="3")", axes.x(point.log_size),
                              axes.y(point.gb_per_s)),
                  element("title", fmt::format("{}, {}: {} GB/s", series.name,
                                               shape_text(point.problem->shape),
                                               number_text(point.gb_per_s))));
    }
    if (previous) {
      svg += fmt::format(R"(<line x1="{:.2f}%" y1="{:.1f}" x2="{:.2f}%" y2="{:.1f}"/>)",
                         axes.x(previous->log_size), axes.y(previous->gb_per_s),
                         axes.x(mean.log_size), axes.y(mean.gb_per_s));
    }
    previous = mean;
  }
  return wrap(fmt::format(R"(g class="series {}")", series.style), svg) + "\n";
}

std::string size_chart(const std::string& kind, const std::vector<Series>& all) {
  std::set<long> sizes;
  for (const Series& series : all) {
    for (const Point& point : series.points) sizes.insert(std::lround(point.log_size));
  }
  if (sizes.size() < 2) return "";
  const Axes axes = axes_for(all);
  std::string plots;
  std::string legend;
  for (const Series& series : all) {
    if (series.points.empty()) continue;
    plots.insert(0, plot(series, axes));  // so that the best are drawn on top
    legend += wrap(fmt::format(R"(li class="{}")", series.style), element("span", series.name));
  }
  const std::string svg = wrap(
      fmt::format(R"(svg width="100%" height="{}" role="img" aria-label="Bandwidth against size")",
                  plot_height),
      grid(axes) + plots);
  return wrap(
      "figure",
      wrap("figcaption",
           escaped("Bandwidth against size, " + kind) +
               element("small", "GB/s by element count; a dot is a case, a line their mean")) +
          wrap(R"(div class="plot")", svg) + wrap(R"(ul class="legend")", legend));
}

}  // namespace

std::string size_charts(const RankedStudy& study) {
  const RankedCase* leading = leading_case(study);
  if (leading == nullptr) return "";
  std::map<std::string, std::vector<Series>> by_kind;
  for (const RankedCase& ranked : study.cases) {
    if (ranked.measure != Measure::time) continue;
    std::vector<Series>& all = by_kind[kind_label(*ranked.problem)];
    if (all.empty()) all = empty_series(*leading);
    add_points(all, ranked);
  }
  std::string html;
  for (const auto& [kind, all] : by_kind) html += size_chart(kind, all);
  return html;
}

}  // namespace kstudy::html
