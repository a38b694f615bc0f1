#include "harness/backends/cpu/compiler/outline.hpp"

namespace kstudy::emulator {
namespace {

// Whether a type and then a name come first, as in `const a::B<T>* c`.
bool starts_declaration(const Tokens& tokens, std::size_t i) {
  for (int names = 0; names < 2;) {
    if (tokens.is_any(i, {"struct", "union", "class", "enum"}) || takes_parentheses(tokens, i) ||
        tokens.spell(i, "[[")) {
      return true;
    }
    if (tokens[i] == "<") {
      const std::optional<std::size_t> close = tokens.find_partner(i);
      if (!close || tokens[i + 1] == "<" || tokens[i + 1] == "=") return false;
      i = *close;
    } else if (tokens.spell(i, "::")) {
      names = 0;
      ++i;
    } else if (is_identifier(tokens, i)) {
      ++names;
    } else if (!tokens.is_any(i, {"*", "&"})) {
      return false;
    }
    ++i;
  }
  return true;
}

// Whether [begin, brace) is the head of a class, an enumeration or a namespace.
bool heads_declarations(const Tokens& tokens, std::size_t begin, std::size_t brace) {
  for (std::size_t i = begin; i < brace; i = tokens.skip(i)) {
    if (tokens.is_any(i, {"struct", "union", "class", "enum", "namespace"})) return true;
    if (tokens[i] == "template" && tokens[i + 1] == "<") i = tokens.find_partner(i + 1).value_or(i);
  }
  return tokens[brace - 2] == "extern";
}

bool is_lone(const Tokens& tokens, std::size_t i) {
  return tokens[i - 1] != tokens[i] && tokens[i + 1] != tokens[i];
}

}  // namespace

Outline::Level Outline::open_brace(std::size_t at) const {
  const Level& outer = levels_.back();
  const bool in_list = tokens_[at - 1] == "{" && outer.holds == Holds::expression;
  if (tokens_.is_any(at - 1, {"=", ",", "return"}) || in_list) {
    return {outer.holds == Holds::types ? Holds::types : Holds::expression, at + 1};
  }
  if (heads_declarations(tokens_, outer.statement, at)) {
    const bool is_type = tokens_[at - 2] != "extern" && tokens_[at - 2] != "namespace" &&
                         tokens_[at - 1] != "namespace";
    return {Holds::declarations, at + 1, !is_type};
  }
  return {Holds::statements, at + 1, true};
}

Outline::Holds Outline::parenthesised(std::size_t at) const {
  if (!is_evaluated() || takes_parentheses(tokens_, at - 1) ||
      tokens_.is_any(at - 1, {"]", "sizeof", "alignof", "typeid", "__builtin_offsetof"})) {
    return Holds::types;  // after `]` come a lambda's parameters
  }
  return tokens_[at - 1] == "for" ? Holds::statements : Holds::expression;
}

void Outline::begin_statement(std::size_t at) {
  levels_.back().statement = at;
  levels_.back().in_initializer = false;
}

void Outline::step(std::size_t i) {
  const std::string_view text = tokens_[i];
  if (text.size() != 1) return;
  Level& level = levels_.back();
  if (text == "{") {
    levels_.push_back(open_brace(i));
  } else if (text == "(") {
    levels_.push_back({parenthesised(i), i + 1});
  } else if (text == "[") {
    levels_.push_back({is_evaluated() ? Holds::expression : Holds::types, i + 1});
  } else if (tokens_.is_any(i, {"}", ")", "]"}) && levels_.size() > 1) {
    const bool ends_statement = level.ends_statement && tokens_[i + 1] != ",";
    levels_.pop_back();
    if (ends_statement) begin_statement(i + 1);
  } else if (text == "=" || text == ",") {
    level.in_initializer = text == "=";
  } else if (text == ";" || (text == ":" && is_lone(tokens_, i) && !level.in_initializer &&
                             !starts_declaration(tokens_, level.statement))) {
    begin_statement(i + 1);
  }
}

bool Outline::is_evaluated() const {
  const Level& level = levels_.back();
  return level.holds == Holds::expression ||
         (level.holds == Holds::statements &&
          !tokens_.is_any(level.statement, {"using", "typedef", "static_assert"}));
}

bool Outline::may_declare(std::size_t name) const {
  const Level& level = levels_.back();
  if (is_identifier(tokens_, name - 1) || !is_evaluated()) return true;
  if (level.holds == Holds::expression) return tokens_.spell(name - 2, "(*");
  return !level.in_initializer && starts_declaration(tokens_, level.statement);
}

}  // namespace kstudy::emulator
