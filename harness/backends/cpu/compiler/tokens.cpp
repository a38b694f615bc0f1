#include "harness/backends/cpu/compiler/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace kstudy::emulator {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_name_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '$' || byte >= 0x80;
}

std::size_t quoted_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
    end += text[end] == '\\' ? 2 : 1;
  }
  return std::min(end + 1, text.size());
}

std::size_t token_length(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') return quoted_length(text);
  std::size_t end = 0;
  const bool number = is_digit(text[0]);
  while (end < text.size() &&
         (is_name_character(text[end]) || (number && (text[end] == '\'' || text[end] == '.')))) {
    ++end;
  }
  const std::string_view word = text.substr(0, end);
  const bool raw_prefix =
      word == "R" || word == "u8R" || word == "uR" || word == "UR" || word == "LR";
  if (raw_prefix && text.substr(end).starts_with('"')) {
    const std::string closing =
        ")" + std::string(text.substr(end + 1, text.find('(', end) - end - 1)) + "\"";
    const std::size_t found = text.find(closing, end);
    return found == std::string_view::npos ? text.size() : found + closing.size();
  }
  return std::max<std::size_t>(end, 1);
}

}  // namespace

Tokens::Tokens(std::string_view source) : source_(source) {
  Token next{"", "", 1, false};
  while (!source.empty()) {
    std::size_t length = 1;
    if (source[0] == '\n') {
      ++next.line;
    } else if (source[0] == '#') {  // `# 12 "file" 3` or a #pragma
      const std::string_view directive = source.substr(0, source.find('\n'));
      length = directive.size();
      if (length > 2 && is_digit(directive[2])) {
        const std::size_t open = directive.find('"');
        const std::size_t close = directive.rfind('"');
        std::from_chars(directive.data() + 2, directive.data() + length, next.line);
        --next.line;
        next.file = directive.substr(open + 1, close - open - 1);
        next.system = directive.find('3', close) != std::string_view::npos;
      }
    } else if (std::isspace(static_cast<unsigned char>(source[0])) == 0) {
      length = token_length(source);
      next.text = source.substr(0, length);
      tokens_.push_back(next);
      next.line += static_cast<int>(std::ranges::count(next.text, '\n'));
    }
    source.remove_prefix(length);
  }
}

bool Tokens::is_name(std::size_t i) const {
  const std::string_view text = (*this)[i];
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_name_character);
}

bool Tokens::is_number(std::size_t i) const { return i < size() && is_digit((*this)[i][0]); }

bool Tokens::is_any(std::size_t i, std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, (*this)[i]) != texts.end();
}

bool Tokens::spell(std::size_t i, std::string_view characters) const {
  for (std::size_t n = 0; n < characters.size(); ++n) {
    if ((*this)[i + n] != characters.substr(n, 1)) return false;
  }
  return true;
}

std::optional<std::size_t> Tokens::find_partner(std::size_t i) const {
  constexpr std::string_view opening = "([{<";
  constexpr std::string_view closing = ")]}>";
  const std::string_view own = (*this)[i];
  const bool forward = opening.find(own) != std::string_view::npos;
  const std::string_view other =
      forward ? closing.substr(opening.find(own), 1) : opening.substr(closing.find(own), 1);
  const bool angle = own == "<" || own == ">";
  int depth = 0;
  for (std::size_t at = i; at < size(); forward ? ++at : --at) {
    const std::string_view text = (*this)[at];
    if (angle &&
        (spell(at, "<<") || spell(at - 1, "<<") || spell(at, "<=") || spell(at - 1, "->"))) {
      continue;
    }
    if (text == own) ++depth;
    if (text == other && --depth == 0) return at;
    if (angle && (text == ";" || text == "{")) break;
    if (angle && text == (forward ? "(" : ")")) at = partner(at);  // may hold a comparison
  }
  return std::nullopt;
}

std::size_t Tokens::partner(std::size_t i) const {
  if (const std::optional<std::size_t> found = find_partner(i)) return *found;
  fail(i, "this '" + std::string((*this)[i]) + "' has no partner");
}

std::size_t Tokens::skip(std::size_t i) const {
  const std::string_view text = (*this)[i];
  return (text == "(" || text == "[" || text == "{" ? partner(i) : i) + 1;
}

std::string Tokens::join(std::size_t begin, std::size_t end) const {
  std::string text;
  for (std::size_t i = begin; i < end; ++i) {
    if (i > begin && (*this)[i - 1].end() != (*this)[i].begin()) text += ' ';
    text += (*this)[i];
  }
  return text;
}

Tokens::Edit& Tokens::edit(std::size_t i) {
  return edits_.try_emplace(i, Edit{"", std::string((*this)[i]), ""}).first->second;
}

void Tokens::replace(std::size_t i, std::string text) { edit(i).text = std::move(text); }
void Tokens::insert_before(std::size_t i, std::string_view text) { edit(i).before += text; }
void Tokens::insert_after(std::size_t i, std::string_view text) { edit(i).after += text; }

// Blanks keep the columns of compiler messages right.
void Tokens::erase(std::size_t begin, std::size_t end) {
  for (std::size_t i = begin; i < end; ++i) replace(i, std::string((*this)[i].size(), ' '));
}

std::string Tokens::rewritten() const {
  std::string text;
  const char* copied = source_.begin();
  for (const auto& [i, change] : edits_) {
    text.append(copied, (*this)[i].begin());
    text.append(change.before).append(change.text).append(change.after);
    copied = (*this)[i].end();
  }
  return text.append(copied, source_.end());
}

void Tokens::fail(std::size_t i, std::string_view message) const {
  const Token& token = tokens_[std::min(i, size() - 1)];
  throw TranslationError(std::string(token.file) + ":" + std::to_string(token.line) +
                         ": error: " + std::string(message));
}

bool is_identifier(const Tokens& tokens, std::size_t i) {
  return tokens.is_name(i) && !tokens.is_any(i, {"return", "else", "do", "case", "throw", "and",
                                                 "or", "not", "delete", "operator"});
}

bool takes_parentheses(const Tokens& tokens, std::size_t i) {
  return tokens.is_any(i,
                       {"__attribute__", "alignas", "decltype", "__typeof__", "__launch_bounds__"});
}

}  // namespace kstudy::emulator
