#include "harness/cli/emulate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/protocol/model_case.hpp"

namespace kstudy {

Job emulated_job(const Job& job, const JobOutcome& on_gpu) {
  Job small = job;
  small.problem = model_case(job.problem);
  small.from_file = small.timed = small.saved = false;
  std::erase_if(small.variants, [&](const VariantListing& variant) {
    const auto result = std::ranges::find(on_gpu.results, variant.name, &Result::variant);
    return result == on_gpu.results.end() || result->status == Status::skipped;
  });
  return small;
}

void add_emulation(JobOutcome& on_gpu, const JobOutcome& emulated) {
  for (const Result& seen : emulated.results) {
    Result& result = *std::ranges::find(on_gpu.results, seen.variant, &Result::variant);
    result.counters = seen.counters;
    for (Finding finding : seen.findings) {
      finding.message = fmt::format("on the emulator, at {}: {}", shape_text(seen.problem.shape),
                                    finding.message);
      result.findings.push_back(finding);
      result.status = Status::failed;
      result.timing.reset();
    }
  }
}

}  // namespace kstudy
