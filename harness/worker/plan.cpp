#include "harness/worker/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/files.hpp"
#include "base/user_error.hpp"
#include "harness/arrays/digest.hpp"
#include "harness/check/workspace.hpp"
#include "harness/flags/unknown_name.hpp"
#include "harness/worker/cases.hpp"
#include "harness/worker/limits.hpp"
#include "harness/worker/registry.hpp"

namespace kstudy {
namespace {

using Names = std::vector<std::string>;
using Studies = std::vector<const Study*>;

bool has(const Names& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

// The ones named; else those that the user added, or added to; else all that fit --expected or its
// absence.
Studies choose_studies(const RunOptions& options) {
  Studies chosen;
  for (const std::string& name : options.studies) chosen.push_back(&study_named(name));
  if (!chosen.empty()) return chosen;
  for (const Study* study : all_studies()) {
    const auto adds_to_it = [&](const auto& file) { return file.second.contains(study->name); };
    if (std::ranges::any_of(studies_by_user_file(), adds_to_it)) chosen.push_back(study);
  }
  if (!chosen.empty()) return chosen;
  chosen = all_studies();
  std::erase_if(chosen,
                [&](const Study* study) { return study->from_files == options.expected.empty(); });
  return chosen;
}

// A run that tests none of the user's files must not pass as if it had.
Names unused_file_warnings(const RunOptions& options, const Studies& studies) {
  Names warnings;
  for (const auto& [file, names] : studies_by_user_file()) {
    const auto is_added_to = [&own = names](const Study* study) {
      return own.contains(study->name);
    };
    if (std::ranges::any_of(studies, is_added_to)) continue;
    warnings.push_back(fmt::format("{} is for the study {}, which this run does not name", file,
                                   fmt::join(names, ", ")));
  }
  const bool none_used = !warnings.empty() && warnings.size() == studies_by_user_file().size();
  if (none_used && options.variants.empty()) throw UserError(warnings.front());
  return warnings;
}

void require_known_names(const RunOptions& options, const Studies& studies) {
  const auto require = [&](const char* kind, const Names& asked, const auto& names_in) {
    Names known;
    for (const Study* study : studies) {
      std::ranges::copy(std::invoke(names_in, *study), std::back_inserter(known));
    }
    for (const std::string& name : asked) require_known(kind, name, known);
  };
  const auto variant_names = [](const Study& study) {
    Names names;
    for (const Variant* variant : variants_of(study.name)) {
      names.insert(names.end(), {variant->entry.name, variant->listing.name});
    }
    return names;
  };
  require("variant", options.variants, variant_names);
  if (!options.baseline.empty()) require("baseline", {options.baseline}, variant_names);
  require("--dtype", options.dtypes, &Study::dtypes);
  require("--op", options.ops, &Study::ops);
  require("--values", options.values, &Study::values);
  for (const auto& param : options.params) {
    require("--param", {param.first}, [](const Study& study) {
      Names names;
      std::ranges::transform(study.params, std::back_inserter(names), &Param::name);
      return names;
    });
  }
}

std::vector<VariantListing> choose_variants(const Study& study, const RunOptions& options) {
  const auto is_asked = [&](const std::string& name) {
    return options.variants.empty() || has(options.variants, name);
  };
  std::vector<VariantListing> chosen;
  bool any_asked = false;
  for (const Variant* variant : variants_of(study.name)) {
    const VariantListing& v = variant->listing;
    const bool asked = v.configuration_of.empty() ? is_asked(v.name)
                                                  : has(options.variants, v.name) ||
                                                        ((options.sweep || !v.macros.empty()) &&
                                                         is_asked(v.configuration_of));
    if (asked || v.name == options.baseline) chosen.push_back(v);
    any_asked |= asked;
  }
  if (!any_asked) {
    throw Misfit{options.variants.empty()
                     ? study.name + " has no variants; add one with --with"
                     : fmt::format("{} has no variant {}", study.name, options.variants.front())};
  }
  return chosen;
}

std::vector<int> choose_waves(const RunOptions& options, const DeviceInfo& device, bool on_gpu) {
  if (on_gpu && options.wave != 0 && options.wave != device.wave_size) {
    throw UserError(fmt::format("{} has waves of {} lanes; --wave {} needs --backend cpu",
                                device.environment.device, device.wave_size, options.wave));
  }
  return on_gpu ? std::vector{device.wave_size} : options.emulated_waves();
}

// Whether a study that the user did not name is one that they can have meant.
bool is_implied(const Study& study, const std::vector<ChosenCase>& cases,
                const RunOptions& options) {
  if (cases.empty() || (!options.ops.empty() && study.ops.empty())) return false;
  // A shape or a file alone does not say what a built-in study's parameters should be.
  const bool has_own_case = !options.shapes.empty() || !options.inputs.empty();
  if (has_own_case && !study.params.empty() && options.params.empty() &&
      options.compile.with.empty())
    return false;
  if (options.inputs.empty() || study.from_files) return true;
  // A file cannot stand for several inputs.
  const auto is_read = [](const Operand& operand) { return operand.access != Access::output; };
  return std::ranges::count_if(study.operands(cases.front().problem), is_read) == 1;
}

void require_one_case(const std::vector<Job>& jobs, const char* flag) {
  if (jobs.size() == 1) return;
  throw UserError(fmt::format(
      "{} needs a run of one case, and this has {}; name one study, with --input or one --shape",
      flag, jobs.size()));
}

// So that merge can tell shards of different runs. Their devices may differ, and so their waves.
std::string plan_digest(const std::vector<Job>& jobs) {
  std::string text;
  for (Job job : jobs) {
    job.problem.wave = 0;
    text += case_name(job.study, job.problem) + "\n";
    for (const VariantListing& variant : job.variants) text += variant.name + "\n";
  }
  return fmt::format("{:016x}", host_digest(std::as_bytes(std::span(text))));
}

void keep_shard(std::vector<Job>& jobs, const Shard& shard) {
  int position = 0;
  std::erase_if(jobs, [&](const Job&) { return position++ % shard.count != shard.index - 1; });
}

void require_fitting_files(const Study& study, const RunOptions& options) {
  if (study.from_files) {
    if (options.expected.empty())
      throw Misfit{study.name + " needs --expected FILE, and --input FILE for its inputs"};
  } else if (!options.expected.empty()) {
    throw Misfit{study.name + " has a reference of its own, and takes no --expected"};
  } else if (options.inputs.size() > 1) {
    throw Misfit{study.name + " takes one --input"};
  }
}

// The one named, else the study's own, else its first variant.
std::string choose_baseline(const Study& study, const RunOptions& options) {
  for (const std::string& name : {options.baseline, study.baseline}) {
    if (find_variant(study.name, name) != nullptr) return name;
  }
  return variants_of(study.name).front()->listing.name;
}

struct Planner {
  const RunOptions& options;
  UserFiles& files;
  DeviceInfo info;
  bool on_gpu;
  Plan plan{.environment = info.environment};
  std::set<std::string> planned{};

  // Throws Misfit.
  void add(const Study& registered) {
    require_fitting_files(registered, options);
    const std::vector<VariantListing> variants = choose_variants(registered, options);
    const Study& study = files.study(registered.name);
    std::vector<ChosenCase> cases = choose_cases(study, options, files.input_for(study), on_gpu);
    if (options.studies.empty() && !is_implied(study, cases, options)) return;
    for (const VariantListing& listing : variants) {
      const Variant& variant = *find_variant(study.name, listing.name);
      const auto accepts = [&](const Case& problem) {
        return variant.launch_for(problem) != nullptr;
      };
      if (variant.is_users) add_accepted_cases(cases, study, options, accepts);
    }
    plan.baselines[study.name] = choose_baseline(study, options);
    for (const int wave : choose_waves(options, info, on_gpu)) {
      for (ChosenCase chosen : cases) {
        chosen.problem.wave = wave;
        add_job(study, chosen, variants);
      }
    }
  }

  void add_job(const Study& study, const ChosenCase& chosen,
               const std::vector<VariantListing>& variants) {
    Job job{.study = study.name,
            .problem = chosen.problem,
            .variants = variants,
            .from_file = options.has_files(),
            .timed = on_gpu && chosen.compared && !options.no_timing && !options.once &&
                     element_count(chosen.problem.shape) > 0,
            .counted = chosen.compared,
            .sampled = chosen.only_failures || chosen.only_ranked ||
                       (!on_gpu && element_count(chosen.problem.shape) > options.max_elements),
            .only_failures = chosen.only_failures,
            .only_ranked = chosen.only_ranked,
            .saved = !options.output.empty()};
    require_room(study, job, info, on_gpu, options);
    if (job.saved && !options.output.ends_with(".npz") &&
        std::ranges::count_if(study.operands(job.problem), is_written) > 1) {
      throw UserError(study.name +
                      " has several outputs, so --output needs a name that ends in .npz");
    }
    if (study.from_files) job.problem.values = files.problem(study).values_label();
    if (InputFile* file = files.input_for(study)) {
      job.problem.values = file->values_label();
      file->array_for(job.problem);  // refuses values that the type cannot hold
    }
    if (planned.insert(case_name(job.study, job.problem)).second) plan.jobs.push_back(job);
  }
};

}  // namespace

Plan make_plan(const RunOptions& options, Device& device, UserFiles& files) {
  const Studies studies = choose_studies(options);
  require_known_names(options, studies);
  Planner planner{options, files, device.info(), device.timer() != nullptr};
  Plan& plan = planner.plan;
  plan.warnings = unused_file_warnings(options, studies);

  std::string first_misfit;
  for (const Study* study : studies) {
    try {
      planner.add(*study);
    } catch (const Misfit& misfit) {
      if (!options.studies.empty()) throw UserError(misfit.reason);
      if (first_misfit.empty()) first_misfit = misfit.reason;
    }
  }
  if (plan.jobs.empty()) {
    throw UserError(first_misfit.empty() ? "nothing to run: no study has such cases"
                                         : first_misfit);
  }

  if (!options.output.empty()) {
    require_one_case(plan.jobs, "--output");
    require_writable(options.output);
  }
  if (options.once) {
    require_one_case(plan.jobs, "--once");
    if (plan.jobs.front().variants.size() != 1) throw UserError("--once needs one --variant");
  }
  if (options.shard) {
    plan.environment.plan_digest = plan_digest(plan.jobs);
    keep_shard(plan.jobs, *options.shard);
  }
  return plan;
}

}  // namespace kstudy
