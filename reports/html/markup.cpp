#include "reports/html/markup.hpp"

#include <fmt/core.h>

#include "reports/wording.hpp"

namespace kstudy::html {

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : printable_lines(text)) {
    constexpr const char* entities[] = {"&lt;", "&gt;", "&amp;", "&quot;"};
    const std::size_t special = std::string_view("<>&\"").find(c);
    html += special < std::size(entities) ? entities[special] : std::string_view(&c, 1);
  }
  return html;
}

std::string wrap(std::string_view tag, std::string_view html) {
  return fmt::format("<{}>{}</{}>", tag, html, tag.substr(0, tag.find(' ')));
}

std::string element(std::string_view tag, std::string_view text) {
  return wrap(tag, escaped(text));
}

std::string list(const std::vector<std::string>& lines) {
  std::string html;
  for (const std::string& line : lines) html += element("li", line);
  return lines.empty() ? "" : wrap(R"(ul class="notes")", html);
}

std::string table(const Table& cells) {
  const auto tag = [](std::string name, const Column& column) {
    if (column.content == Column::number) name += R"( class="n")";
    if (column.content == Column::source) name += R"( class="source")";
    return name;
  };
  std::string head;
  for (const Column& column : cells.columns) head += element(tag("th", column), column.heading);
  std::string body;
  for (const auto& row : cells.rows) {
    body += "\n<tr>";
    for (std::size_t c = 0; c < row.size(); ++c)
      body += element(tag("td", cells.columns[c]), row[c]);
    body += "</tr>";
  }
  return wrap(R"(div class="scroll")",
              wrap("table", wrap("thead", wrap("tr", head)) + wrap("tbody", body)));
}

std::string folded(std::string_view summary, std::string_view html, bool open) {
  return wrap(open ? "details open" : "details", element("summary", summary) + std::string(html)) +
         "\n";
}

}  // namespace kstudy::html
