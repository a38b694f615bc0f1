#pragma once

#include <string_view>

namespace kstudy::html {

inline constexpr std::string_view style_sheet = R"css(
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f7f9; --rule: #dde2e8; --ink: #1b222b; --faint: #5b6675;
  --best: #1663d6; --vendor: #c77700; --other: #8f9cad; --track: #e9edf2;
  --good: #14713a; --good-back: #e6f5eb; --bad: #b3231b; --bad-back: #fdeceb;
  --warn: #805700; --warn-back: #fff5dc;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151b; --panel: #1a2029; --rule: #2d3642; --ink: #e4e9ef; --faint: #9aa6b5;
    --best: #62a4ff; --vendor: #eaa63e; --other: #66748a; --track: #222a35;
    --good: #62d08b; --good-back: #142a1d; --bad: #ff8d85; --bad-back: #371a19;
    --warn: #ecc35c; --warn-back: #2f2611;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 1120px; margin: 0 auto; padding: 24px 16px 64px; overflow-wrap: anywhere;
  background: var(--page); color: var(--ink); font-variant-numeric: tabular-nums;
  font: 15px/1.45 Inter, system-ui, sans-serif;
}
a { color: inherit; }
small { color: var(--faint); font-size: 13px; font-weight: 400; }
header { margin-bottom: 16px; }
h1 { margin: 0; font-size: 26px; line-height: 1.2; }
h1 span { display: block; color: var(--best); font-size: 14px; }
section > h2 { margin: 40px 0 16px; padding-bottom: 6px; border-bottom: 2px solid var(--ink); font-size: 21px; }
h3 { margin: 24px 0 8px; font-size: 15px; }
pre, td.source { font: 12.5px/1.5 ui-monospace, monospace; }
pre { margin: 4px 0 10px; padding: 8px 10px; border-radius: 6px; background: var(--panel); white-space: pre-wrap; }

.banner { margin: 12px 0; padding: 10px 14px; border-radius: 8px; }
.banner.good { background: var(--good-back); } .banner.good b { color: var(--good); }
.banner.bad { background: var(--bad-back); } .banner.bad b { color: var(--bad); }
.banner.warn { background: var(--warn-back); } .banner.warn b { color: var(--warn); }
.cards { display: grid; gap: 12px; grid-template-columns: repeat(auto-fit, minmax(min(290px, 100%), 1fr)); }
.card { padding: 14px 16px; border: 1px solid var(--rule); border-radius: 8px; background: var(--panel); text-decoration: none; }
.card:hover { border-color: var(--best); }
.card h2 { margin: 0; color: var(--faint); font-size: 14px; font-weight: 600; }
.card p { margin: 0; }
.card .winner { color: var(--best); font-size: 21px; font-weight: 700; line-height: 1.3; }
.notes { margin: 6px 0; padding-left: 18px; font-size: 13.5px; }
.card .notes { margin-bottom: 0; padding: 0; list-style: none; }
.failure { margin: 16px 0; padding-left: 14px; border-left: 3px solid var(--bad); }
.failure h3 { margin-top: 0; }
.finding { margin: 6px 0; white-space: pre-wrap; }
.finding b { color: var(--bad); }

details { margin: 6px 0; }
details details { margin-left: 16px; }
summary { padding: 2px 0; cursor: pointer; font-size: 14px; }
summary::marker { color: var(--faint); }
details[open] > summary { font-weight: 600; }
section > details[open] { margin-bottom: 16px; }
.scroll { margin: 8px 0 12px; overflow-x: auto; }
table { min-width: 100%; border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 10px; border-bottom: 1px solid var(--rule); text-align: left; white-space: nowrap; }
th { color: var(--faint); font-weight: 500; }
tr > :first-child { padding-left: 0; }
tbody tr:hover { background: var(--panel); }
.n { text-align: right; }
td.source { min-width: 340px; white-space: normal; }
.listing td { padding: 0 10px; border: 0; vertical-align: top; font: 12.5px/1.5 ui-monospace, monospace; white-space: pre; }
.listing td:first-child { color: var(--faint); text-align: right; }
.listing td:last-child { min-width: 260px; color: var(--faint); font-family: inherit; white-space: normal; }
.listing .binds { background: var(--warn-back); }
.listing .found { background: var(--bad-back); } .listing b { color: var(--bad); }
.matrix tr > :not(:first-child) { padding-inline: 6px; text-align: center; }
th.bad { color: var(--bad); }
td.good { color: var(--good); }
td.skip { color: var(--faint); font-size: 12px; }
td.bad { background: var(--bad-back); color: var(--bad); font-size: 12px; white-space: normal; overflow-wrap: normal; }
.facts { display: grid; grid-template-columns: max-content 1fr; gap: 3px 20px; font-size: 14px; }
.facts dt { color: var(--faint); }
dd { margin: 0; }
.reasons { margin: 0; font-size: 13px; line-height: 16px; }
.reasons dt { font-weight: 600; }
.reasons dd { margin-bottom: 5px; }

.figures { display: grid; gap: 0 40px; grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); }
figure { min-width: 0; margin: 8px 0; }
figcaption { margin-bottom: 8px; font-weight: 600; }
figcaption small { display: block; }
svg { display: block; }
svg text { fill: var(--ink); font-size: 13px; }
svg .figure { fill: var(--faint); text-anchor: end; }
svg .axis { fill: var(--faint); }
svg .tick { fill: var(--faint); text-anchor: middle; }
svg tspan { font-size: 10px; }
.bars text { stroke: var(--page); stroke-width: 4px; paint-order: stroke; }
.track { fill: var(--track); }
.bar { fill: var(--other); }
.best .bar { fill: var(--best); }
.best text { fill: var(--ink); font-weight: 600; }
.vendor .bar { fill: var(--vendor); }
.interval { stroke: var(--ink); }
.ceiling { color: var(--faint); stroke: var(--faint); stroke-dasharray: 4 3; }
.plot { padding: 10px 14px 30px 48px; }
.plot svg { overflow: visible; }
.grid { stroke: var(--rule); }
.series line { stroke: currentColor; stroke-width: 1.8; }
.series circle { fill: currentColor; stroke: none; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; margin: 0; padding: 0; list-style: none; font-size: 13px; }
.legend span { color: var(--ink); }
.legend li::before { content: ""; display: inline-block; width: 16px; margin: 0 5px 3px 0; border-top: 3px solid; }
.legend .ceiling::before { border-top-style: dotted; }
.s1 { color: var(--best); } .s2 { color: #e08a00; } .s3 { color: #1ea672; } .s4 { color: #e0524d; }
.s5 { color: #9b6fe0; } .s6 { color: #2ab3cf; } .s7 { color: #e377b8; } .s8 { color: #a3a31e; }
.s9 { color: #a9744f; } .s10 { color: #7d8ba0; }
)css";

}  // namespace kstudy::html
