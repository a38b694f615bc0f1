#include "harness/backends/cpu/compiler/translate.hpp"

#include <fmt/core.h>

#include "harness/backends/cpu/compiler/declarations.hpp"
#include "harness/backends/cpu/compiler/indices.hpp"

namespace kstudy::emulator {
namespace {

// The first line. The alignment check's handler is renamed, so that a worker built with UBSan
// keeps its own; the rest declares what the standard headers call once they are translated.
constexpr std::string_view prelude =
    "asm(\".set __ubsan_handle_type_mismatch_v1, kstudy_misaligned\"); extern \"C\" { "
    "void* kstudy_memcpy(void*, const void*, decltype(sizeof 0)) noexcept; "
    "void* kstudy_memmove(void*, const void*, decltype(sizeof 0)) noexcept; "
    "void* kstudy_memset(void*, int, decltype(sizeof 0)) noexcept; }\n";

// Walks back over `a::b<T>`, `(kernel)`, `table[i]` or `pick(n)`, from the token after it.
std::size_t kernel_start(const Tokens& tokens, std::size_t i) {
  for (;;) {
    if (tokens[i - 1] == "]" || tokens[i - 1] == ">") {
      i = tokens.partner(i - 1);
      continue;
    }
    if (tokens[i - 1] == ")") {
      i = tokens.partner(i - 1);
      if (is_identifier(tokens, i - 1) || tokens[i - 1] == ">") continue;
      return i;
    }
    if (!is_identifier(tokens, i - 1)) tokens.fail(i, "expected a kernel before <<<");
    i -= tokens[i - 2] == "template" ? 2 : 1;
    if (tokens[i - 1] == ".") {
      --i;
    } else if (tokens.spell(i - 2, "->")) {
      i -= 2;
    } else if (tokens.spell(i - 2, "::")) {
      i -= 2;
      if (!is_identifier(tokens, i - 1) && tokens[i - 1] != ">") return i;
    } else {
      return i;
    }
  }
}

struct ForwardedCall {
  std::string parameters = "auto&... kstudy_arguments";
  std::string arguments = "kstudy_arguments...";
};

// A literal 0 or NULL is a null pointer only in the call itself, so it is repeated there.
ForwardedCall forward_arguments(const Tokens& tokens, std::size_t open) {
  const std::size_t close = tokens.partner(open);
  ForwardedCall spelled{"", ""};
  bool has_null = false;
  int angles = 0;
  std::size_t first = open + 1;
  for (std::size_t i = first; i <= close; i = tokens.skip(i)) {
    angles += static_cast<int>(tokens[i] == "<") - static_cast<int>(tokens[i] == ">" && angles > 0);
    if (tokens.spell(i, "...") || (tokens[i] == "," && angles > 0)) return {};  // cannot count them
    if (tokens[i] != "," && i != close) continue;
    const bool null = i == first + 1 && (tokens[first] == "0" || tokens[first] == "__null");
    const std::string name = fmt::format("kstudy_argument_{}", first - open);
    const std::string_view comma = i == close ? "" : ", ";
    spelled.parameters += fmt::format("auto& {}{}", null ? "" : name, comma);
    spelled.arguments += fmt::format("{}{}", null ? tokens[first] : name, comma);
    has_null = has_null || null;
    first = i + 1;
  }
  return has_null ? spelled : ForwardedCall{};
}

// `k<<<g, b>>>(a)` becomes `Launch([&](auto&... x) { k(x...); }, g, b)(a)`.
void translate_launch(Tokens& tokens, std::size_t open) {
  std::size_t close = open + 3;
  while (!tokens.spell(close, ">>>(")) {
    if (close >= tokens.size() || tokens[close] == ";") {
      tokens.fail(open, "expected >>> and the kernel's arguments after <<<");
    }
    close = tokens.skip(close);
  }
  const ForwardedCall call = forward_arguments(tokens, close + 3);
  tokens.insert_before(kernel_start(tokens, open),
                       fmt::format(" ::kstudy::emulator::Launch([&]({}) "
                                   "__attribute__((always_inline, no_sanitize(\"alignment\"))) {{ ",
                                   call.parameters));
  tokens.erase(open, open + 3);
  tokens.replace(open, fmt::format("({}); }}, ", call.arguments));
  tokens.erase(close, close + 3);
  tokens.replace(close, ")");
}

// An empty statement, as in asm volatile("" ::: "memory"), is the same on every machine.
void refuse_assembly(const Tokens& tokens, std::size_t at) {
  std::size_t open = at + 1;
  while (tokens.is_name(open)) ++open;
  if (tokens[open + 1] == "\"\"" && !tokens[open + 2].starts_with('"')) return;
  tokens.fail(at,
              "the emulator cannot run inline PTX or AMDGCN; put a C++ equivalent beside it, "
              "under #ifdef KSTUDY_BACKEND_CPU");
}

}  // namespace

std::string translate(std::string_view preprocessed) {
  Tokens tokens(preprocessed);
  check_indices(tokens);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    std::string_view text = tokens[i];
    if (text.starts_with("__builtin_mem")) text.remove_prefix(std::size("__builtin_") - 1);

    if (text == "memcpy" || text == "memmove" || text == "memset") {
      tokens.replace(i, "kstudy_" + std::string(text));
    } else if (text == "__global__") {
      translate_global(tokens, i);
    } else if (text == "__shared__") {
      translate_shared(tokens, i);
    } else if (text == "__device__" || text == "__constant__") {
      translate_device(tokens, i);
    } else if (text == "__noinline__" && tokens[i - 1] != "(" && tokens[i - 1] != "," &&
               tokens[i - 1] != ":") {  // the qualifier, not the attribute of the same name
      tokens.erase(i, i + 1);
    } else if (text == "__managed__") {
      tokens.fail(i, "the emulator lacks __managed__ variables; use __device__");
    } else if (tokens.spell(i, "<<<") && tokens[i - 1] != "operator") {
      translate_launch(tokens, i);
    } else if ((text == "asm" || text == "__asm" || text == "__asm__") &&
               !tokens.in_system_header(i)) {
      refuse_assembly(tokens, i);
    }
  }
  // The compiler takes the names of the file and its folder from the markers at the very top.
  std::string text = tokens.rewritten();
  const std::size_t built_in = text.find("\"<built-in>\"\n");
  return text.insert(built_in == std::string::npos ? 0 : text.find('\n', built_in) + 1, prelude);
}

}  // namespace kstudy::emulator
