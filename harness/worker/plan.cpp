#include "harness/worker/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/files.hpp"
#include "base/user_error.hpp"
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

// The ones named; else those that the user added, or added to; else all.
Studies choose_studies(const RunOptions& options) {
  Studies chosen;
  for (const std::string& name : options.studies) chosen.push_back(&study_named(name));
  if (!chosen.empty()) return chosen;
  for (const Study* study : all_studies()) {
    if (is_users(*study)) chosen.push_back(study);
  }
  return chosen.empty() ? all_studies() : chosen;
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
    for (const Variant* variant : variants_of(study.name)) names.push_back(variant->listing.name);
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
    const bool asked =
        v.configuration_of.empty()
            ? is_asked(v.name)
            : has(options.variants, v.name) || (options.sweep && is_asked(v.configuration_of));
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
  if (on_gpu) return {device.wave_size};
  if (options.wave != 0) return {options.wave};
  return options.suite == "check" ? std::vector{32, 64} : std::vector{32};
}

// Whether a study that the user did not name is one that they can have meant.
bool is_implied(const Study& study, const std::vector<ChosenCase>& cases,
                const RunOptions& options) {
  if (cases.empty() || (!options.ops.empty() && study.ops.empty())) return false;
  if (options.input.empty()) return true;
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

void keep_shard(std::vector<Job>& jobs, const Shard& shard) {
  int position = 0;
  std::erase_if(jobs, [&](const Job&) { return position++ % shard.count != shard.index - 1; });
}

}  // namespace

Plan make_plan(const RunOptions& options, Device& device, InputFile* file) {
  const DeviceInfo info = device.info();
  const bool on_gpu = device.timer() != nullptr;
  const Studies studies = choose_studies(options);
  require_known_names(options, studies);
  const std::vector<int> waves = choose_waves(options, info, on_gpu);

  Plan plan{.environment = info.environment};
  std::set<std::string> planned;
  std::string first_misfit;
  for (const Study* study : studies) {
    try {
      const std::vector<VariantListing> variants = choose_variants(*study, options);
      const std::vector<ChosenCase> cases = choose_cases(*study, options, file, on_gpu);
      if (options.studies.empty() && !is_implied(*study, cases, options)) continue;
      const bool has_baseline = find_variant(study->name, options.baseline) != nullptr;
      plan.baselines[study->name] = has_baseline ? options.baseline : study->baseline;
      for (const int wave : waves) {
        for (const ChosenCase& chosen : cases) {
          Job job{.study = study->name,
                  .problem = chosen.problem,
                  .variants = variants,
                  .from_file = file != nullptr,
                  .timed = on_gpu && chosen.compared && !options.no_timing && !options.once &&
                           element_count(chosen.problem.shape) > 0,
                  .counted = chosen.compared,
                  .limits_only = chosen.limits_only,
                  .saved = !options.output.empty()};
          job.problem.wave = wave;
          require_room(*study, job, info, on_gpu, options);
          if (file != nullptr) {
            job.problem.values = file->values_label();
            file->array_for(job.problem);  // refuses values that the type cannot hold
          }
          if (planned.insert(case_name(job.study, job.problem)).second) plan.jobs.push_back(job);
        }
      }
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
  if (options.shard) keep_shard(plan.jobs, *options.shard);
  return plan;
}

}  // namespace kstudy
