// --emulate: a GPU run takes the emulator's findings and counters for the same variants.
#pragma once

#include "harness/cli/supervisor.hpp"

namespace kstudy {

// The job for the variants that the GPU ran, sampled if its case is large.
Job emulated_job(const Job& job, const JobOutcome& on_gpu);

void add_emulation(JobOutcome& on_gpu, const JobOutcome& emulated);

}  // namespace kstudy
