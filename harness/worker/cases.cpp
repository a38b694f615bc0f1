#include "harness/worker/cases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/arrays/widen.hpp"

namespace kstudy {
namespace {

using Names = std::vector<std::string>;
using Cases = std::vector<ChosenCase>;

// A field of the case that a repeatable flag sets.
struct Axis {
  const char* flag;
  std::string Case::* field;
  const Names& offered;
  const Names& asked;
};

Shape shape_for(const Study& study, const Shape& shape, const std::string& origin) {
  if (study.rank == 1) return {element_count(shape)};
  if (shape.size() != study.rank) {
    throw Misfit{fmt::format("{} has {} dimension{} ({}); {} needs {}", origin, shape.size(),
                             shape.size() == 1 ? "" : "s",
                             shape.empty() ? "a scalar" : shape_text(shape), study.name,
                             study.rank)};
  }
  return shape;
}

Case default_case(const Study& study, Shape shape) {
  return {std::move(shape), study.dtypes.front(), study.ops.empty() ? "" : study.ops.front(),
          study.values.front()};
}

Cases file_cases(const Study& study, const RunOptions& options, const InputFile& file) {
  Case problem = default_case(study, shape_for(study, file.header().shape, file.name()));
  const std::optional<std::string> dtype = dtype_for(*file.header().dtype, study.dtypes);
  if (!dtype) {
    throw Misfit{fmt::format("{} holds {}; {} takes {}", file.name(), file.header().dtype->name,
                             study.name, fmt::join(study.dtypes, ", "))};
  }
  problem.dtype = *dtype;
  // Every operation, unless the run is meant to have one case.
  if (study.ops.empty() || !options.output.empty() || options.once) return {{problem, true}};
  Cases cases;
  for (const std::string& op : study.ops) {
    problem.op = op;
    cases.push_back({problem, true});
  }
  return cases;
}

Cases suite_cases(const Suites& suites, const RunOptions& options, bool on_gpu) {
  const std::string& suite = options.suite;
  Cases cases;
  const auto add = [&](const std::vector<Case>& part, bool compared) {
    for (const Case& problem : part) cases.push_back({problem, compared});
  };
  if (suite == "speed" || suite == "huge") {
    add(suite == "speed" ? suites.speed : suites.huge, true);
    return cases;
  }
  add(suites.quick, false);
  const bool has_timed_cases = on_gpu && suite != "check" && !suites.timed.empty();
  if (has_timed_cases) {
    add(suites.timed, true);
  } else if (!cases.empty() && !(on_gpu && suite == "check")) {
    cases.back().compared = true;
  }
  if (suite != "check") return cases;
  add(suites.check, false);
  // Even making the inputs of larger ones would slow the emulator's suite.
  const std::uint64_t most = std::min<std::uint64_t>(options.max_elements, 1 << 23);
  for (const Case& problem : suites.gpu_check) {
    if (on_gpu || element_count(problem.shape) <= most) {
      cases.push_back({.problem = problem, .limits_only = !on_gpu});
    }
  }
  return cases;
}

// Keeps the cases that have a value asked for. For a value that none has, it recasts those that
// have the first case's, so that any type or operation can be run on any suite.
Cases narrow(const Study& study, const Cases& cases, const Axis& axis) {
  if (axis.asked.empty() || cases.empty()) return cases;
  Cases kept;
  for (const std::string& value : axis.asked) {
    if (std::ranges::count(axis.offered, value) == 0) continue;
    const auto field = [&](const ChosenCase& chosen) { return chosen.problem.*axis.field; };
    const bool present = std::ranges::count(cases, value, field) > 0;
    const std::string source = present ? value : field(cases.front());
    for (ChosenCase chosen : cases) {
      if (field(chosen) != source) continue;
      chosen.problem.*axis.field = value;
      kept.push_back(chosen);
    }
  }
  if (kept.empty()) {
    throw Misfit{fmt::format("{} has no {} {}; it takes {}", study.name, axis.flag,
                             axis.asked.front(), fmt::join(axis.offered, ", "))};
  }
  return kept;
}

Cases shape_cases(const Study& study, const std::vector<Shape>& shapes) {
  Cases cases;
  for (const Shape& shape : shapes) {
    cases.push_back({default_case(study, shape_for(study, shape, "--shape")), true});
  }
  return cases;
}

}  // namespace

Cases choose_cases(const Study& study, const RunOptions& options, const InputFile* file,
                   bool on_gpu) {
  Cases cases = file != nullptr          ? file_cases(study, options, *file)
                : options.shapes.empty() ? suite_cases(study.suites, options, on_gpu)
                                         : shape_cases(study, options.shapes);
  cases = narrow(study, cases, {"--dtype", &Case::dtype, study.dtypes, options.dtypes});
  if (!study.ops.empty()) cases = narrow(study, cases, {"--op", &Case::op, study.ops, options.ops});
  cases = narrow(study, cases, {"--values", &Case::values, study.values, options.values});
  for (ChosenCase& chosen : cases) {
    chosen.problem.offset = options.offset.value_or(chosen.problem.offset);
    chosen.problem.memory = options.memory;
    chosen.problem.cache = options.cache;
  }
  return cases;
}

}  // namespace kstudy
