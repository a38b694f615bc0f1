#include "harness/cli/repeat.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace kstudy {
namespace {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,/:@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace

std::string shell_command(std::span<const std::string> words) {
  std::string command;
  for (const std::string& word : words) command += (command.empty() ? "" : " ") + shell_word(word);
  return command;
}

std::string repeat_command(const std::string& program, const std::string& backend,
                           const RunOptions& options, const Result& result) {
  std::vector<std::string> words{program, "run", result.study};
  const auto add = [&](const char* flag, const auto& value) {
    words.insert(words.end(), {flag, fmt::format("{}", value)});
  };
  const Case& problem = result.problem;
  for (const std::string& file : options.with) add("--with", file);
  add("--variant", result.variant);
  add("--backend", backend);
  if (options.input.empty()) {
    add("--shape", shape_text(problem.shape));
    add("--dtype", problem.dtype);
    add("--values", problem.values);
  } else {
    add("--input", options.input);
  }
  if (!problem.op.empty()) add("--op", problem.op);
  for (const auto& [name, value] : problem.params)
    add("--param", fmt::format("{}={}", name, value));
  add("--seed", options.seed);

  const RunOptions defaults;
  if (problem.offset != 0) add("--offset", problem.offset);
  if (problem.stagger != 0) add("--stagger", problem.stagger);
  if (backend == "cpu") add("--wave", problem.wave);
  if (options.device != defaults.device) add("--device", options.device);
  if (problem.memory != defaults.memory) add("--memory", problem.memory);
  if (problem.cache != defaults.cache) add("--cache", problem.cache);
  if (options.timeout) add("--timeout", *options.timeout);
  if (options.max_elements != defaults.max_elements) add("--max-elements", options.max_elements);
  if (options.emulate) words.emplace_back("--emulate");
  return shell_command(words);
}

}  // namespace kstudy
