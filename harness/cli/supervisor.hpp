// Runs jobs on workers, and replaces a worker that crashes or hangs.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/cli/worker_link.hpp"

namespace kstudy {

struct JobOutcome {
  std::vector<Result> results;  // in the job's order, then the ceiling
  std::vector<std::string> warnings;
};

struct Supervisor {
  std::vector<std::string> worker_command;
  std::size_t lanes = 1;
  bool emulated = false;
  std::optional<double> timeout_seconds;

  // Gives one outcome a job. `outcomes` holds what was finished even if this throws Interrupted
  // or UserError. `worker` is one that is running already, or null.
  void run(const std::vector<Job>& jobs, std::unique_ptr<WorkerLink> worker,
           std::vector<JobOutcome>& outcomes) const;
};

}  // namespace kstudy
