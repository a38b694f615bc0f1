#include "harness/cli/repeat.hpp"

#include <fmt/core.h>

#include "reports/wording.hpp"

namespace kstudy {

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
  const CompileOptions& compile = options.compile;
  for (const std::string& file : compile.with) add("--with", file);
  for (const std::string& folder : compile.include_folders) add("-I", folder);
  for (const std::string& define : compile.defines) add("-D", define);
  if (!compile.standard.empty()) add("--std", compile.standard);
  // A file that is tuned may not compile without its macros, even for another variant's sake.
  for (const TunedMacro& macro : options.tune) {
    if (result.macros.empty()) {
      add("--tune", macro.name + "=" + joined(macro.values, ","));
    } else {
      add("-D", macro.name + "=" + result.macros.at(macro.name));
    }
  }
  add("--variant", result.macros.empty() ? result.variant : result.configuration_of);
  add("--backend", backend);
  if (!options.has_files()) {
    add("--shape", shape_text(problem.shape));
    add("--dtype", problem.dtype);
    add("--values", problem.values);
  }
  for (const std::string& file : options.inputs) add("--input", file);
  for (const std::string& file : options.expected) add("--expected", file);
  if (options.rtol) add("--rtol", *options.rtol);
  if (options.atol) add("--atol", *options.atol);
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
