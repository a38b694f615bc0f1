#include "harness/backends/cpu/compiler/declarations.hpp"

#include <fmt/core.h>

#include <optional>

namespace kstudy::emulator {
namespace {

// Alignment spaces the variables out, so that an index past one does not land in the next.
// The tag marks the guard of a __shared__ variable's constructor, which must not run.
constexpr std::string_view shared_spacing =
    " __attribute__((aligned(65536), abi_tag(\"kstudy_shared\"))) ";
constexpr std::string_view symbol_spacing = " __attribute__((aligned(4096))) ";

std::size_t declaration_start(const Tokens& tokens, std::size_t at) {
  for (; at > 0; --at) {
    const std::string_view before = tokens[at - 1];
    if (before == ";" || before == "{" || before == "}" || before == "(") break;
    if (before == ")") at = tokens.partner(at - 1) + 1;
  }
  return at;
}

std::optional<std::size_t> find(const Tokens& tokens, std::size_t begin, std::size_t end,
                                std::string_view word) {
  for (std::size_t i = begin; i < end; i = tokens.skip(i)) {
    if (tokens[i] == word) return i;
  }
  return std::nullopt;
}

struct Declarator {
  std::size_t name = 0;
  std::size_t end = 0;  // the token after the name, its bounds and attributes
  bool initialized = false;
};

struct Variables {
  std::size_t start = 0;
  std::vector<Declarator> declarators;
  std::size_t semicolon = 0;

  // Whether the word stands before the first name.
  bool says(const Tokens& tokens, std::string_view word) const {
    return find(tokens, start, declarators[0].name, word).has_value();
  }
};

// Reads one declarator and the type before it. Returns nothing for a function or a lambda.
std::optional<Declarator> read_declarator(const Tokens& tokens, std::size_t i) {
  std::optional<std::size_t> name;
  bool class_head = false;
  while (i < tokens.size()) {
    const std::string_view text = tokens[i];
    if (takes_parentheses(tokens, i)) {
      i = tokens.skip(i + 1);
    } else if (text == "<") {
      const std::optional<std::size_t> close = tokens.find_partner(i);
      if (!close) return std::nullopt;  // a return type such as enable_if_t<N < 4>
      i = *close + 1;
    } else if (text == "(" && tokens[i + 1] == "*" && name) {  // `T (*name)(parameters)`
      name = tokens.partner(i) - 1;
      i = tokens.skip(tokens.skip(i));
    } else if (text == "(" || text == "operator") {
      return std::nullopt;
    } else if (text == "{" && class_head) {
      class_head = false;
      i = tokens.skip(i);
    } else if (text == "," || text == ";" || text == "=" || text == "{") {
      if (!name) return std::nullopt;
      return Declarator{*name, i, text == "=" || text == "{"};
    } else {
      if (text == "[") class_head = false;
      if (text == "struct" || text == "union") class_head = true;
      if (tokens.is_name(i)) name = i;
      i = tokens.skip(i);
    }
  }
  return std::nullopt;
}

std::optional<Variables> read_variables(const Tokens& tokens, std::size_t at) {
  if (tokens[at - 1] == "]" && tokens[at - 2] != "]") return std::nullopt;  // `[=] __device__`
  Variables variables{declaration_start(tokens, at), {}, at};
  std::size_t& i = variables.semicolon;
  do {
    const std::optional<Declarator> declarator = read_declarator(tokens, i + 1);
    if (!declarator) return std::nullopt;
    variables.declarators.push_back(*declarator);
    for (i = declarator->end; i < tokens.size() && tokens[i] != ";"; i = tokens.skip(i)) {
      // A comma in an initializer's template arguments starts no declarator.
      if (tokens[i] == "," && tokens[i + 2] != ">" &&
          (tokens.is_name(i + 1) || tokens[i + 1] == "*"))
        break;
    }
  } while (tokens[i] == ",");
  if (tokens[i] != ";") tokens.fail(at, "this declaration has no ';'");
  return variables;
}

// A declaration rather than a statement, so that it is valid at namespace scope too.
void call_after(Tokens& tokens, const Variables& variables, const Declarator& declarator,
                std::string_view call) {
  tokens.insert_after(
      variables.semicolon,
      fmt::format(" [[maybe_unused]] const bool kstudy_declared_{} = ::kstudy::emulator::{};",
                  declarator.name, call));
}

// `extern __shared__ T name[];` becomes a constant pointer to the block's dynamic memory.
void point_at_dynamic_shared(Tokens& tokens, const Declarator& declarator) {
  const std::string_view name = tokens[declarator.name];
  if (!tokens.spell(declarator.name + 1, "[]")) {
    tokens.fail(declarator.name, fmt::format("declare extern __shared__ memory as {}[]", name));
  }
  const std::string pointer = fmt::format("*const {}", name);
  tokens.replace(declarator.name,
                 tokens[declarator.name + 3] == "[" ? "(" + pointer + ")" : pointer);
  tokens.erase(declarator.name + 1, declarator.name + 3);
  tokens.insert_before(
      declarator.end,
      fmt::format(" __attribute__((unused)) = (decltype(+{}))::kstudy::emulator::dynamic_shared",
                  name));
}

}  // namespace

std::vector<std::string_view> writable_variables(const Tokens& tokens, std::size_t at) {
  const std::optional<Variables> variables = read_variables(tokens, at);
  if (!variables || variables->says(tokens, "const") || variables->says(tokens, "constexpr"))
    return {};
  std::vector<std::string_view> names;
  names.reserve(variables->declarators.size());
  for (const Declarator& declarator : variables->declarators)
    names.push_back(tokens[declarator.name]);
  return names;
}

void translate_global(Tokens& tokens, std::size_t at) {
  tokens.erase(at, at + 1);
  std::size_t body = at;
  while (body < tokens.size() && tokens[body] != "{" && tokens[body] != ";")
    body = tokens.skip(body);
  std::string bounds;
  if (const auto word = find(tokens, declaration_start(tokens, at), body, "__launch_bounds__")) {
    const std::size_t close = tokens.partner(*word + 1);
    bounds = ", " + tokens.join(*word + 2, close);
    tokens.erase(*word, close + 1);
  }
  if (tokens[body] == "{") {
    tokens.insert_after(body,
                        fmt::format(" ::kstudy::emulator::enter_kernel(__func__{});", bounds));
  }
}

void translate_shared(Tokens& tokens, std::size_t at) {
  const std::optional<Variables> variables = read_variables(tokens, at);
  if (!variables) tokens.fail(at, "__shared__ must declare variables");
  tokens.erase(at, at + 1);
  const std::size_t first_name = variables->declarators[0].name;
  const auto external = find(tokens, variables->start, first_name, "extern");
  if (external) tokens.erase(*external, *external + 1);

  // alignas is only valid before the first specifier, where __shared__ may have stood.
  std::size_t specifier = at + 1;
  while (tokens[specifier] == "alignas") specifier = tokens.skip(specifier + 1);
  if (!variables->says(tokens, "static")) {
    tokens.insert_before(specifier, "static ");
  }

  for (const Declarator& declarator : variables->declarators) {
    if (declarator.initialized) {
      tokens.fail(declarator.name, "a __shared__ variable cannot have an initializer");
    }
    if (external) {
      point_at_dynamic_shared(tokens, declarator);
    } else {
      // The braces spare most class types a guard, which every thread would have to read.
      tokens.insert_before(declarator.end, std::string(shared_spacing) + "{}");
      call_after(
          tokens, *variables, declarator,
          fmt::format("declare_shared(&{0}, sizeof({0}), \"{0}\")", tokens[declarator.name]));
    }
  }
}

void translate_device(Tokens& tokens, std::size_t at) {
  tokens.erase(at, at + 1);
  const std::optional<Variables> variables = read_variables(tokens, at);
  if (!variables) return;
  const bool constant = tokens[at] == "__constant__";
  if (variables->says(tokens, "__shared__") ||
      (!constant && variables->says(tokens, "__constant__")))
    return;

  for (const Declarator& declarator : variables->declarators) {
    if (variables->says(tokens, "extern") && !declarator.initialized) continue;
    tokens.insert_before(declarator.end, symbol_spacing);
    const std::string_view name = tokens[declarator.name];
    call_after(
        tokens, *variables, declarator,
        variables->says(tokens, "template")
            ? fmt::format("declare_symbol_template(\"{}\", {})", name, constant)
            : fmt::format("declare_symbol(&{0}, sizeof({0}), \"{0}\", {1})", name, constant));
  }
}

}  // namespace kstudy::emulator
