#include "harness/backends/cpu/compiler/indices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "harness/backends/cpu/compiler/declarations.hpp"
#include "harness/backends/cpu/compiler/outline.hpp"

namespace kstudy::emulator {
namespace {

// One `[` of an expression such as `a::b[i].c[j][k]`.
struct Subscript {
  std::size_t start;  // `a`
  std::size_t name;   // the nearest before the bracket
  std::size_t open;
  bool of_member;
};

std::optional<Subscript> read_subscript(const Tokens& tokens, std::size_t open) {
  Subscript found{open, 0, open, false};
  for (std::size_t& i = found.start;;) {
    while (tokens[i - 1] == "]") i = tokens.partner(i - 1);
    if (!is_identifier(tokens, --i)) return std::nullopt;
    if (found.name == 0) found.name = i;
    const bool selects = tokens[i - 1] == "." || tokens.spell(i - 2, "->");
    if (!selects && !tokens.spell(i - 2, "::")) return found;
    found.of_member = found.of_member || selects;
    i -= tokens[i - 1] == "." ? 1 : 2;
  }
}

// For a name that may be being declared. Plain pointers are left out, which saves time.
bool may_be_an_array(const Tokens& tokens, std::size_t name) {
  if (tokens.is_any(name - 1, {"new", "struct", "union", "class", "typename", "using"}) ||
      tokens.is_any(name, {"auto", "char", "short", "int", "long", "float", "double"})) {
    return false;
  }
  if (tokens[name + 1] == "[") return !tokens.is_any(name - 1, {"<", "(", "=", ":"});
  const bool pointer = tokens[name - 2] == "*" || tokens[name - 1].starts_with("__restrict");
  return tokens.is_any(name + 1, {";", "=", ",", ")", "{", ":"}) && !pointer &&
         (is_identifier(tokens, name - 1) || tokens[name - 1] == "&");
}

bool takes_address(const Tokens& tokens, std::size_t start) {
  const std::size_t sign = tokens[start - 1] == "(" ? start - 2 : start - 1;
  const bool binary = tokens.is_any(sign - 1, {"&", "]"}) || is_identifier(tokens, sign - 1) ||
                      tokens.is_number(sign - 1);
  return tokens[sign] == "&" && !binary;
}

void wrap(Tokens& tokens, const Subscript& subscript) {
  const auto [start, name, open, of_member] = subscript;
  const std::size_t close = tokens.partner(open);
  const std::string array = tokens.join(start, open);
  const bool plain = close > open + 1 && !tokens.is_any(open + 1, {"{", "["}) &&
                     array.find('{') == std::string::npos;
  // Kernels do both on purpose: `&a[n]` may never be used, and `a[0][n]` takes all rows as one.
  if (!plain || takes_address(tokens, start) || tokens.spell(open - 3, "[0]")) return;

  // A packed member binds to no reference, and a variable length fits in no template argument.
  tokens.insert_after(
      open, fmt::format("::kstudy::emulator::checked_index<decltype({}({})), {}, {}>((",
                        of_member ? "" : "::kstudy::emulator::fixed_array", array, of_member,
                        tokens[close + 1] != "["));
  tokens.insert_before(close, fmt::format("), \"{}\")", tokens[name]));
}

// The __shared__ and device variables in scope. Their hooks check more, but constants have none.
class WatchedNames {
 public:
  void note_declaration(const Tokens& tokens, std::size_t at, std::size_t depth) {
    for (const std::string_view name : writable_variables(tokens, at))
      names_.emplace_back(name, depth);
  }

  void leave_scopes_below(std::size_t depth) {
    while (!names_.empty() && names_.back().second > depth) names_.pop_back();
  }

  bool contains(std::string_view name) const {
    return std::ranges::any_of(names_, [&](const auto& entry) { return entry.first == name; });
  }

 private:
  std::vector<std::pair<std::string_view, std::size_t>> names_;
};

}  // namespace

void check_indices(Tokens& tokens) {
  Outline outline(tokens);
  WatchedNames watched;
  // Of the whole file, since a member may be declared after its use.
  std::set<std::string_view> arrays;
  std::vector<Subscript> subscripts;
  bool checks_declared = false;
  for (std::size_t i = 0; i < tokens.size(); outline.step(i++)) {
    checks_declared = checks_declared || tokens[i] == "checked_index";
    if (tokens.in_system_header(i) || !checks_declared) continue;
    watched.leave_scopes_below(outline.depth());
    if (tokens.is_any(i, {"__shared__", "__device__", "__constant__"})) {
      watched.note_declaration(tokens, i, outline.depth());
    } else if (is_identifier(tokens, i) && outline.may_declare(i)) {
      if (may_be_an_array(tokens, i)) arrays.insert(tokens[i]);
    } else if (tokens[i] == "[") {
      const std::optional<Subscript> subscript = read_subscript(tokens, i);
      if (subscript && !outline.may_declare(subscript->start) &&
          (subscript->of_member || !watched.contains(tokens[subscript->name]))) {
        subscripts.push_back(*subscript);
      }
    }
  }
  for (const Subscript& subscript : subscripts) {
    if (subscript.of_member || arrays.contains(tokens[subscript.name])) wrap(tokens, subscript);
  }
}

}  // namespace kstudy::emulator
