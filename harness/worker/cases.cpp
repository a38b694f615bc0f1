#include "harness/worker/cases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <stdexcept>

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
  if (study.rank != any_rank && shape.size() != study.rank) {
    throw Misfit{fmt::format("{} has {} dimension{} ({}); {} needs {}", origin, shape.size(),
                             shape.size() == 1 ? "" : "s",
                             shape.empty() ? "a scalar" : shape_text(shape), study.name,
                             study.rank)};
  }
  return shape;
}

Case with_defaults(const Study& study, Case problem) {
  if (problem.dtype.empty()) problem.dtype = study.dtypes.front();
  if (problem.op.empty() && !study.ops.empty()) problem.op = study.ops.front();
  return problem;
}

Case default_case(const Study& study, Shape shape) {
  return with_defaults(study, {.shape = std::move(shape), .values = study.values.front()});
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

Cases suite_cases(const Study& study, const RunOptions& options, bool on_gpu) {
  const Suites& suites = study.suites;
  const std::string& suite = options.suite;
  Cases cases;
  const auto add = [&](const std::vector<Case>& part, bool compared) {
    for (const Case& problem : part) cases.push_back({with_defaults(study, problem), compared});
  };
  if (suite == "speed" || suite == "huge") {
    add(suite == "speed" ? suites.speed : suites.huge, true);
    // Many variants take only the default type, which few GPUs could hold at the largest size.
    if (suite == "huge" && !on_gpu && !suites.huge.empty()) {
      Case usual = suites.huge.back();
      usual.dtype = usual.op = "";
      add({usual}, true);
    }
    return cases;
  }
  add(suites.quick, false);
  const bool has_timed_cases = on_gpu && suite != "check" && !suites.timed.empty();
  if (has_timed_cases) {
    add(suites.timed, true);
  } else if (!cases.empty() && !(on_gpu && suite == "check")) {
    // The last case of each operation.
    std::set<std::string> ops;
    for (ChosenCase& each : std::views::reverse(cases))
      each.compared = ops.insert(each.problem.op).second;
  }
  if (suite != "check") return cases;
  add(suites.check, false);
  // Larger ones would hold a kernel on the emulator to sizes that `check` never has.
  const std::uint64_t most = std::min<std::uint64_t>(options.max_elements, 1 << 23);
  for (const Case& problem : suites.gpu_check) {
    if (on_gpu || element_count(problem.shape) <= most) {
      cases.push_back({.problem = with_defaults(study, problem), .only_failures = !on_gpu});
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

Cases with_param(const Study& study, const Cases& cases, const std::string& name,
                 const Names& values) {
  if (std::ranges::count(study.params, name, &Param::name) == 0) {
    throw Misfit{fmt::format("{} has no --param {}", study.name, name)};
  }
  Cases all;
  for (const std::string& value : values) {
    for (const ChosenCase& chosen : cases) all.emplace_back(chosen).problem.params[name] = value;
  }
  return all;
}

// With `some_may_misfit`, drops the cases that the study refuses, as long as one is left.
Cases normalized(const Study& study, const Cases& cases, bool some_may_misfit) {
  if (!study.normalize) return cases;
  Cases kept;
  std::string refusal;
  for (ChosenCase chosen : cases) {
    try {
      study.normalize(chosen.problem);
      kept.push_back(chosen);
    } catch (const std::invalid_argument& error) {
      if (refusal.empty()) refusal = error.what();
    }
  }
  if (!refusal.empty() && (kept.empty() || !some_may_misfit)) throw Misfit{refusal};
  return kept;
}

Cases with_flags(const Study& study, Cases cases, const RunOptions& options, bool has_file) {
  cases = narrow(study, cases, {"--dtype", &Case::dtype, study.dtypes, options.dtypes});
  if (!study.ops.empty()) cases = narrow(study, cases, {"--op", &Case::op, study.ops, options.ops});
  cases = narrow(study, cases, {"--values", &Case::values, study.values, options.values});
  for (const auto& [name, values] : options.params) cases = with_param(study, cases, name, values);
  for (ChosenCase& chosen : cases) {
    chosen.problem.stagger = options.stagger.value_or(chosen.problem.stagger);
    chosen.problem.offset = options.offset.value_or(chosen.problem.offset);
    chosen.problem.memory = options.memory;
    chosen.problem.cache = options.cache;
  }
  // A flag need not fit every case of a suite, nor a file every operation.
  const bool recast = !options.params.empty() || !options.ops.empty() || !options.dtypes.empty();
  return normalized(study, cases,
                    has_file ? options.ops.empty() : options.shapes.empty() && recast);
}

bool is_default_suite(const RunOptions& options) {
  return (options.suite.empty() || options.suite == "default") && options.shapes.empty() &&
         !options.has_files();
}

// A small case would rank variants by their launches. So the emulator also samples the largest case
// that a GPU would time, once for each operation.
Cases ranking_cases(const Study& study, const RunOptions& options) {
  const std::vector<Case>& timed = study.suites.timed;
  if (timed.empty() || options.no_timing || options.once || !options.output.empty()) return {};
  const Case largest = with_defaults(
      study, std::ranges::max(timed, {}, [](const Case& c) { return element_count(c.shape); }));
  Cases cases{{.problem = largest, .compared = true, .only_ranked = true}};
  for (const Case& quick : study.suites.quick) {
    ChosenCase chosen = cases.front();
    chosen.problem.op = with_defaults(study, quick).op;
    cases.push_back(chosen);  // the plan drops repeats
  }
  try {
    return with_flags(study, normalized(study, cases, true), options, false);
  } catch (const Misfit&) {
    return {};  // the flags fit only the small cases
  }
}

}  // namespace

Cases choose_cases(const Study& study, const RunOptions& options, const InputFile* file,
                   bool on_gpu) {
  Cases cases = file != nullptr          ? file_cases(study, options, *file)
                : options.shapes.empty() ? suite_cases(study, options, on_gpu)
                                         : shape_cases(study, options.shapes);
  cases = with_flags(study, cases, options, file != nullptr);
  if (!on_gpu && is_default_suite(options)) {
    std::ranges::copy(ranking_cases(study, options), std::back_inserter(cases));
  }
  return cases;
}

void add_accepted_cases(Cases& cases, const Study& study, const RunOptions& options,
                        const std::function<bool(const Case&)>& accepts) {
  const auto serves = [&](const ChosenCase& c) {
    return c.compared && !c.only_ranked && accepts(c.problem);
  };
  if (!is_default_suite(options) || std::ranges::any_of(cases, serves)) return;
  const Names& ops = options.ops.empty() ? study.ops : options.ops;
  for (const std::string& dtype : options.dtypes.empty() ? study.dtypes : options.dtypes) {
    for (const std::string& op : ops.empty() ? Names{""} : ops) {
      if (!accepts({.dtype = dtype, .op = op})) continue;
      Cases recast = cases;
      for (ChosenCase& chosen : recast) {
        chosen.problem.dtype = dtype;
        chosen.problem.op = op;
      }
      std::ranges::copy(normalized(study, recast, true), std::back_inserter(cases));
      return;
    }
  }
}

}  // namespace kstudy
