#include "reports/document.hpp"

#include <algorithm>
#include <cctype>

#include "reports/wording.hpp"

namespace kstudy {
namespace {

using Row = std::vector<std::string>;

// One very long name must not pad every other row to its width.
constexpr std::size_t widest_padding = 60;

std::size_t characters_in(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

// The headings and then the rows, escaped and padded so that the columns line up.
std::vector<Row> aligned_rows(const Table& table, std::string (*escape)(std::string_view)) {
  std::vector<Row> rows(1);
  for (const Column& column : table.columns) rows[0].push_back(column.heading);
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    std::size_t width = 0;
    for (Row& row : rows) {
      row[c] = escape(row[c]);
      width = std::max(width, std::min(characters_in(row[c]), widest_padding));
    }
    for (Row& row : rows) {
      const std::size_t padding = width - std::min(width, characters_in(row[c]));
      row[c].insert(table.columns[c].content == Column::number ? 0 : row[c].size(), padding, ' ');
    }
  }
  return rows;
}

std::string indented(std::string_view text, std::string_view first, std::string_view others) {
  std::string out;
  for (const std::string_view line : lines_of(text)) {
    out += out.empty() ? first : others;
    out += printable(line) + "\n";
  }
  return out;
}

// Escapes what Markdown, or GitHub on top of it, would take for markup, a link or a formula.
std::string markdown_escaped(std::string_view raw) {
  const std::string text =
      printable(raw.substr(std::min(raw.size(), raw.find_first_not_of(" \t\n"))));
  const auto alphanumeric = [&](std::size_t i) {
    return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
  };
  const std::size_t after_digits = text.find_first_not_of("0123456789");
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool starts_list = (i == 0 && (c == '-' || c == '+') && !alphanumeric(1)) ||
                             (i == after_digits && (c == '.' || c == ')') && !alphanumeric(i + 1));
    const bool starts_link = text.compare(i, 3, "://") == 0 || (c == '.' && out.ends_with("www"));
    const bool emphasis = c == '_' && !(alphanumeric(i - 1) && alphanumeric(i + 1));
    if (c == '<' || c == '>' || c == '&') {
      out += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
      continue;
    }
    if (starts_list || starts_link || emphasis ||
        std::string_view("\\`*[]|#~$@").find(c) != std::string_view::npos) {
      out += '\\';
    }
    out += c;
  }
  return out;
}

std::string markdown_table(const Table& table) {
  std::vector<Row> rows = aligned_rows(table, markdown_escaped);
  Row rule;
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    rule.emplace_back(std::max<std::size_t>(characters_in(rows[0][c]), 3), '-');
    if (table.columns[c].content == Column::number) rule.back().back() = ':';
  }
  rows.insert(rows.begin() + 1, rule);
  std::string out;
  for (const Row& row : rows) out += "| " + joined(row, " | ") + " |\n";
  return out;
}

std::string markdown_code(const std::string& text) {
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) fence += fence;
  return fence + "\n" + indented(text, "", "") + fence + "\n";
}

}  // namespace

Table without_empty_columns(const Table& table) {
  Table kept{.rows = std::vector<Row>(table.rows.size())};
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    if (std::ranges::all_of(table.rows, [&](const Row& row) { return row[c].empty(); })) continue;
    kept.columns.push_back(table.columns[c]);
    for (std::size_t r = 0; r < table.rows.size(); ++r) kept.rows[r].push_back(table.rows[r][c]);
  }
  return kept;
}

std::string terminal_text(const Document& document) {
  std::string out;
  Block::Kind previous = Block::heading;
  for (const Block& block : document) {
    const char* gap = out.empty() ? "" : "\n";
    switch (block.kind) {
      case Block::paragraph:
        out += indented(block.text, previous == Block::paragraph ? "" : gap, "  ");
        break;
      case Block::heading:
        out += gap + ("== " + printable(block.text)) + " ==\n";
        break;
      case Block::subheading:
        out += gap + printable(block.text) + "\n";
        break;
      case Block::item:
        out += indented(block.text, "  ", "    ");
        break;
      case Block::diagnostic:
        out += printable(block.text) + "\n";
        break;
      case Block::code:
        out += indented(block.text, "      ", "      ");
        break;
      case Block::table:
        if (previous == Block::table || previous == Block::item) out += gap;
        for (const Row& row : aligned_rows(block.cells, printable)) {
          const std::string line = "  " + joined(row, "  ");
          out += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
        }
        break;
    }
    previous = block.kind;
  }
  return out;
}

std::string markdown_text(const Document& document) {
  std::string out;
  Block::Kind previous = Block::heading;
  for (const Block& block : document) {
    if (!out.empty() && (block.kind != Block::item || previous != Block::item)) out += "\n";
    if (block.kind == Block::table) {
      out += markdown_table(block.cells);
    } else if (block.kind == Block::code) {
      out += markdown_code(block.text);
    } else {
      constexpr const char* marks[] = {"", "## ", "### ", "- ", "- "};
      out += marks[block.kind] + markdown_escaped(block.text) + "\n";
    }
    previous = block.kind;
  }
  return out;
}

}  // namespace kstudy
