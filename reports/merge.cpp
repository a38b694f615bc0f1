#include "reports/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/user_error.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

// Marks the warnings that merge() derives from the parts, so that a later merge can renew them.
constexpr std::string_view own_warning = "merge: ";

// The file that holds each shard.
struct Shards {
  int count = 0;
  std::map<int, std::string> files{};
};

Shards shards_of(const std::vector<NamedReport>& inputs) {
  Shards shards;
  std::vector<std::string> doubled;
  for (const auto& [name, report] : inputs) {
    for (const Environment& part : report.parts) {
      if (!part.shard) continue;
      const auto [index, count] = *part.shard;
      if (shards.count != 0 && shards.count != count) {
        throw UserError(
            fmt::format("{} is shard {}/{} but {} is one of {}; merge the shards of one run", name,
                        index, count, shards.files.begin()->second, shards.count));
      }
      shards.count = count;
      if (const auto [first, added] = shards.files.try_emplace(index, name); !added) {
        doubled.push_back(
            fmt::format("shard {}/{} is doubled, in {} and {}", index, count, first->second, name));
      }
    }
  }
  if (!doubled.empty()) throw UserError(joined(doubled, "; ") + "; give each shard once");
  return shards;
}

// "2/8", "4/8 to 7/8"
std::vector<std::string> missing_ranges(const Shards& shards) {
  std::vector<std::string> ranges;
  std::int64_t next = 1;
  const auto add_up_to = [&](std::int64_t last) {
    if (last == next + 1) ranges.push_back(fmt::format("{}/{}", next++, shards.count));
    if (last == next) ranges.push_back(fmt::format("{}/{}", next, shards.count));
    if (last > next) ranges.push_back(fmt::format("{0}/{2} to {1}/{2}", next, last, shards.count));
    next = last + 2;
  };
  for (const auto& [index, file] : shards.files) add_up_to(index - 1);
  add_up_to(shards.count);
  return ranges;
}

void add_results(Report& merged, std::vector<NamedReport>& inputs) {
  std::map<std::string, const NamedReport*> sources;
  for (NamedReport& input : inputs) {
    for (Result& result : input.report.results) {
      const std::string name = result_name(result);
      if (const auto [first, added] = sources.try_emplace(name, &input); !added) {
        throw UserError(fmt::format(
            "{} is doubled, in {} and {}; to hold two runs against each other use `kstudy compare`",
            name, first->second->name, input.name));
      }
      result.part = merged.parts.size() + result.part.value_or(0);
      merged.results.push_back(std::move(result));
    }
    merged.parts.insert(merged.parts.end(), input.report.parts.begin(), input.report.parts.end());
  }
}

void add_warning(Report& merged, const std::string& warning) {
  if (std::ranges::find(merged.warnings, warning) == merged.warnings.end()) {
    merged.warnings.push_back(warning);
  }
}

// Warns if the parts differ in one field, and returns all its values.
template <class Field>
std::string gather(Report& merged, const char* what, Field field) {
  std::set<std::string> values;
  for (const Environment& part : merged.parts) values.insert(fmt::format("{}", part.*field));
  std::string all = joined({values.begin(), values.end()}, " + ");
  if (values.size() > 1) {
    add_warning(merged, fmt::format("{}the parts differ in {}: {}", own_warning, what, all));
  }
  return all;
}

void describe_parts(Report& merged, const Shards& shards) {
  merged.environment = merged.parts.front();
  merged.environment.shard.reset();
  merged.environment.interrupted = false;
  merged.environment.backend = gather(merged, "back end", &Environment::backend);
  merged.environment.device = gather(merged, "device", &Environment::device);
  merged.environment.commit = gather(merged, "commit", &Environment::commit);
  merged.environment.suite = gather(merged, "suite", &Environment::suite);
  gather(merged, "seed", &Environment::seed);

  std::set<std::string> plans;
  for (const Environment& part : merged.parts) {
    if (!part.plan_digest.empty()) plans.insert(part.plan_digest);
  }
  if (plans.size() > 1) {
    merged.partial = true;
    merged.environment.plan_digest.clear();
    add_warning(merged, fmt::format("{}the shards are of different runs, so cases are missing; "
                                    "give every shard the same arguments",
                                    own_warning));
  }
  if (const auto missing = missing_ranges(shards); !missing.empty()) {
    merged.partial = true;
    add_warning(merged,
                fmt::format("{}missing shard{} {}", own_warning,
                            shards.count - shards.files.size() > 1 ? "s" : "", joined(missing)));
  }
  for (std::size_t i = 0; i < merged.parts.size(); ++i) {
    const Environment& part = merged.parts[i];
    if (!part.interrupted) continue;
    merged.partial = true;
    const std::string name = part.shard
                                 ? fmt::format("shard {}/{}", part.shard->index, part.shard->count)
                                 : fmt::format("part {}", i + 1);
    add_warning(merged, fmt::format("{}{} was interrupted", own_warning, name));
  }
}

}  // namespace

Report merge(std::vector<NamedReport> inputs) {
  if (inputs.empty()) throw UserError("merge needs at least one report");
  for (auto& [name, report] : inputs) {
    if (!report.parts.empty()) continue;
    report.parts = {report.environment};
    report.parts[0].interrupted = report.partial;
  }
  // By number, since a shell lists shard 10 before shard 2.
  std::ranges::stable_sort(inputs, {}, [](const NamedReport& input) {
    return input.report.parts[0].shard.value_or(Shard{}).index;
  });

  const Shards shards = shards_of(inputs);
  Report merged;
  add_results(merged, inputs);
  for (const auto& [name, report] : inputs) {
    merged.baselines.insert(report.baselines.begin(), report.baselines.end());
    merged.sources.insert(report.sources.begin(), report.sources.end());
    for (const std::string& warning : report.warnings) {
      if (!warning.starts_with(own_warning)) add_warning(merged, warning);
    }
  }
  describe_parts(merged, shards);
  return merged;
}

}  // namespace kstudy
