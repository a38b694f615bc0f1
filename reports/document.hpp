// Text for people, before it takes the form of a terminal's page or of Markdown.
#pragma once

#include <string>
#include <vector>

namespace kstudy {

struct Column {
  enum Content { words, number, source };
  std::string heading{};
  Content content = words;
};

struct Table {
  std::vector<Column> columns{};
  std::vector<std::vector<std::string>> rows{};
};

// Every string is plain text, and may be a user's: each form escapes it in its own way.
struct Block {
  // A diagnostic is an item that a terminal gets on one line and unindented, for tools to find.
  enum Kind { paragraph, heading, subheading, item, diagnostic, code, table };
  Kind kind = paragraph;
  std::string text{};
  Table cells{};
};

using Document = std::vector<Block>;

Table without_empty_columns(const Table& table);

std::string terminal_text(const Document& document);
std::string markdown_text(const Document& document);

}  // namespace kstudy
