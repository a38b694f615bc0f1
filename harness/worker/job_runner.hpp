// The worker's loop: make a case, check each variant, time them.
#pragma once

#include <span>

#include "harness/flags/options.hpp"
#include "harness/timing/clock_watch.hpp"
#include "harness/worker/trial.hpp"
#include "harness/worker/user_files.hpp"

namespace kstudy {

class JobRunner {
 public:
  JobRunner(Device& device, const RunOptions& options, UserFiles& files, Listener listener)
      : device_(device), options_(options), files_(files), listener_(std::move(listener)) {}

  // Sends a result for each variant. Throws DeviceLost or UserError.
  void run(const Job& job);

 private:
  void check_and_time(const Study& study, const Job& job, std::span<Trial> trials);
  // Returns the ceiling's result.
  Result time(const Study& study, const Job& job, Workspace& workspace, std::span<Trial> trials);
  std::uint64_t seed(unsigned round) const { return random_bits(options_.seed, round); }

  Device& device_;
  const RunOptions& options_;
  UserFiles& files_;
  Listener listener_;
  ClockWatch clock_;
};

}  // namespace kstudy
