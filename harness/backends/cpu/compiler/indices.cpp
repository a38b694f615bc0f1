// Tokens alone cannot always tell `A<T> a[4]` from `A < T > a[i]`. A declaration must never be
// taken for an access, so what is in doubt goes unchecked.
#include "harness/backends/cpu/compiler/indices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <set>

namespace kstudy::emulator {
namespace {

using Names = std::set<std::string_view>;

bool is_any(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, text) != 0;
}

bool is_identifier(const Tokens& tokens, std::size_t i) {
  return tokens.is_name(i) && !is_any(tokens[i], {"return", "else", "do"});
}

// Whether an `=`, a `return` or an open `[` comes before the token, in the same operand.
bool is_in_a_value(const Tokens& tokens, std::size_t at) {
  for (; at > 0 && !is_any(tokens[at - 1], {";", "{", "}", "(", ","}); --at) {
    if (is_any(tokens[at - 1], {"=", "return", "["})) return true;
    if (tokens[at - 1] == ">") break;  // of `template <class T = int>`
    if (is_any(tokens[at - 1], {")", "]"})) at = tokens.partner(at - 1) + 1;
  }
  return false;
}

bool is_an_argument(const Tokens& tokens, std::size_t at) {
  while (at > 0 && !is_any(tokens[at - 1], {";", "{", "(", "["})) {
    at = is_any(tokens[at - 1], {")", "]", "}"}) ? tokens.partner(at - 1) : at - 1;
  }
  return tokens[at - 1] == "(" && tokens[at - 2] != "for";
}

bool ends_a_condition(const Tokens& tokens, std::size_t at) {
  return tokens[at] == ")" &&
         is_any(tokens[tokens.partner(at) - 1], {"if", "constexpr", "for", "while", "switch"});
}

// For a name with a `[` after it.
bool is_surely_used(const Tokens& tokens, std::size_t name) {
  const std::string_view before = tokens[name - 1];
  if (before == ",") return is_an_argument(tokens, name);
  if (before == "*") return is_in_a_value(tokens, name - 1);
  if (before == ")") return ends_a_condition(tokens, name - 1) || is_in_a_value(tokens, name);
  if (before == "}") {
    const std::size_t head = tokens.partner(name - 1) - 1;
    return tokens[head] == "else" || ends_a_condition(tokens, head);
  }
  return !is_identifier(tokens, name - 1) && before != "]" && before != ">";
}

// Of the names that are not surely used, those that cannot be a type's.
bool may_name_an_array(const Tokens& tokens, std::size_t name) {
  return !is_any(tokens[name - 1], {"new", "const", "volatile"}) &&
         !is_any(tokens[name],
                 {"auto", "operator", "delete", "char", "short", "int", "long", "float", "double"});
}

// Walks back from a `[` over `a.b[i].c`. Returns nothing if anything else is indexed.
std::optional<std::size_t> root_of(const Tokens& tokens, std::size_t open) {
  for (std::size_t i = open;;) {
    if (tokens[i - 1] == "]") {
      i = tokens.partner(i - 1);
    } else if (!is_identifier(tokens, i - 1) || tokens.spell(i - 3, "->")) {
      return std::nullopt;
    } else if (tokens[i - 2] == ".") {
      i -= 2;
    } else {
      return i - 1;
    }
  }
}

std::size_t array_name(const Tokens& tokens, std::size_t open) {
  while (tokens[open - 1] == "]") open = tokens.partner(open - 1);
  return open - 1;
}

// Kernels do both of these on purpose: `&a[n]` may never be used, and `a[0][n]` takes all rows as
// one.
bool may_pass_the_end(const Tokens& tokens, std::size_t root, std::size_t open) {
  return tokens[root - 1] == "&" || tokens.spell(root - 2, "&(") || tokens.spell(open - 3, "[0]");
}

void wrap(Tokens& tokens, std::size_t root, std::size_t open) {
  const std::size_t close = tokens.partner(open);
  if (close == open + 1 || tokens[open + 1] == "{" || tokens[open + 1] == "[") return;
  tokens.insert_after(open, fmt::format("::kstudy::emulator::checked_index<decltype("
                                        "::kstudy::emulator::extent_of({}))>((",
                                        tokens.join(root, open)));
  tokens.insert_before(close, fmt::format("), \"{}\")", tokens[array_name(tokens, open)]));
}

// Notes the variables whose accesses have hooks, which check more. Constants have none.
void note_watched(const Tokens& tokens, std::size_t at, Names& watched) {
  if (is_any(tokens[at - 1], {"const", "constexpr"})) return;
  for (; !is_any(tokens[at], {"", ";", "(", "const", "constexpr"}); at = tokens.skip(at)) {
    if (is_any(tokens[at + 1], {"[", ",", ";", "="})) watched.insert(tokens[at]);
    if (is_any(tokens[at], {"__attribute__", "alignas", "decltype"})) ++at;
  }
}

}  // namespace

void check_indices(Tokens& tokens) {
  std::size_t i = 0;
  while (i < tokens.size() && tokens[i] != "checked_index") ++i;  // no call before its declaration

  Names arrays;
  Names watched;
  for (; i < tokens.size(); ++i) {
    if (tokens.in_system_header(i)) continue;
    if (is_any(tokens[i], {"__shared__", "__device__", "__constant__"}))
      note_watched(tokens, i, watched);
    if (tokens[i] != "[") continue;
    if (tokens.spell(i - 4, "(&") && tokens[i - 1] == ")") arrays.insert(tokens[i - 2]);

    const std::optional<std::size_t> root = root_of(tokens, i);
    if (!root || watched.contains(tokens[*root]) || tokens.spell(*root - 2, "::")) continue;
    const std::size_t name = array_name(tokens, i);
    if (name == *root && !is_surely_used(tokens, name)) {
      if (may_name_an_array(tokens, name)) arrays.insert(tokens[name]);
    } else if (arrays.contains(tokens[name]) && !may_pass_the_end(tokens, *root, i)) {
      wrap(tokens, *root, i);
    }
  }
}

}  // namespace kstudy::emulator
