// --tune: the combinations to build, and what becomes of those that cannot be built.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/cli/supervisor.hpp"
#include "harness/flags/options.hpp"

namespace kstudy {

// The product of the lists; with no list, one combination of no macros. Throws UserError.
std::vector<Macros> combinations_of(const std::vector<TunedMacro>& tune);

// From a failed compiler's messages: the static_assert or the device's limit that stopped it.
std::optional<std::string> ruling_in(std::string_view messages);

struct RuledOut {
  Macros macros;
  std::string reason;
};

// Adds a skipped result for each combination and each tuned variant in the parts of one job.
void add_ruled_out(JobOutcome& outcome, std::span<const Job> parts,
                   const std::vector<RuledOut>& ruled_out);

// Cuts each job's variants into `parts`, so that several emulators can share one case.
std::vector<Job> split_by_variants(const std::vector<Job>& jobs, std::size_t parts);

}  // namespace kstudy
