#include "harness/cli/emulate.hpp"

#include <algorithm>

namespace kstudy {

Job emulated_job(const Job& job, const JobOutcome& on_gpu) {
  // Running a GPU's large cases whole would take the emulator minutes.
  constexpr std::uint64_t most_elements = 1 << 17;
  Job emulated = job;
  emulated.sampled = element_count(job.problem.shape) > most_elements;
  emulated.from_file = emulated.timed = emulated.saved = false;
  std::erase_if(emulated.variants, [&](const VariantListing& variant) {
    const auto result = std::ranges::find(on_gpu.results, variant.name, &Result::variant);
    return result == on_gpu.results.end() || result->status == Status::skipped;
  });
  return emulated;
}

void add_emulation(JobOutcome& on_gpu, const JobOutcome& emulated) {
  for (const Result& seen : emulated.results) {
    Result& result = *std::ranges::find(on_gpu.results, seen.variant, &Result::variant);
    result.counters = seen.counters;
    for (Finding finding : seen.findings) {
      finding.message = "on the emulator: " + finding.message;
      result.findings.push_back(finding);
      result.status = Status::failed;
      result.timing.reset();
    }
  }
}

}  // namespace kstudy
