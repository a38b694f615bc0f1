// The report's types. docs/report.md and report.schema.json describe their JSON form.
#pragma once

#include <kstudy/case.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/counters.hpp"
#include "base/finding.hpp"

namespace kstudy {

inline constexpr int current_schema_version = 1;

enum class Role { variant, vendor, ceiling };
enum class Status { passed, failed, skipped };

struct Timing {
  double median_us = 0;
  double low_us = 0;  // 95% confidence interval of the median
  double high_us = 0;
  double gb_per_s = 0;
  std::vector<double> samples_us{};
};

struct KernelResources {
  std::string kernel{};
  int registers = 0;
  std::uint64_t shared_bytes = 0;  // static and dynamic
  std::uint64_t spill_bytes = 0;   // local memory of one thread
  int block_threads = 0;
  double occupancy = 0;  // resident threads over the most that a compute unit holds
  int launches = 1;      // of this kernel, in one launch of the variant
};

// How far a rounded result lay from the reference, at the element nearest its bound.
struct MeasuredError {
  double absolute = 0;
  double bound = 0;
};

// The names and values of one --tune combination.
using Macros = std::map<std::string, std::string>;

// Starts the reason of a combination that a static_assert or a limit of the device excludes.
inline constexpr std::string_view ruled_out_prefix = "ruled out: ";

struct Result {
  std::string study{};
  std::string variant{};
  std::string configuration_of{};  // the variant of which this is a configuration
  Macros macros{};
  Role role = Role::variant;
  std::string description{};
  Case problem{};  // "case" in JSON
  Status status = Status::passed;
  std::string reason{};  // why it was skipped
  bool sampled = false;  // only some of its blocks ran, so its values were not checked
  std::string note{};
  std::string output_digest{};
  std::string output_value{};  // a one-element output, as text
  std::optional<MeasuredError> error{};
  std::vector<Finding> findings{};
  std::string repeat{};  // the command that repeats a failure
  std::optional<Timing> timing{};
  std::optional<Counters> counters{};
  std::vector<KernelResources> resources{};
  std::uint64_t scratch_bytes = 0;
  std::string explanation{};
  std::optional<std::size_t> part{};  // in a merged report, its index in Report::parts
  std::string saved_case_id{};        // a saved report's case.id, where case_id() gives another
};

// Names a case among those of all studies.
inline std::string case_name(const std::string& study, const Case& problem) {
  return study + " " + case_id(problem);
}

// With the study and the variant, this names one result.
inline std::string case_id(const Result& result) {
  return result.saved_case_id.empty() ? case_id(result.problem) : result.saved_case_id;
}

struct Shard {
  int index = 1;  // from 1
  int count = 1;
};

struct Environment {
  std::string backend{};
  std::string device{};
  std::string architecture{};
  std::string driver{};
  std::string runtime{};
  int compute_units = 0;
  std::uint64_t cache_bytes = 0;
  double pin_gb_per_s = 0;  // 0 where unknown
  std::string host_compiler{};
  std::string device_compiler{};
  std::string flags{};
  std::string version{};
  std::string commit{};
  std::string date{};
  std::string command{};
  std::string suite{};
  std::uint64_t seed = 0;
  std::optional<Shard> shard{};
  std::string plan_digest{};  // of a sharded run: the same in all its shards
  bool interrupted = false;   // set by merge on a part whose own report was partial
};

struct Report {
  Environment environment{};
  std::vector<Environment> parts{};                // a merged report keeps each part's
  bool partial = false;                            // interrupted, or merged with shards missing
  std::map<std::string, std::string> baselines{};  // study -> variant
  std::vector<std::string> warnings{};
  std::vector<Result> results{};
  std::map<std::string, std::string> sources{};  // the text of the files that the results name
};

}  // namespace kstudy
