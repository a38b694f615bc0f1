#include "harness/cli/supervisor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/cli/lanes.hpp"
#include "harness/cli/progress.hpp"

namespace kstudy {
namespace {

using Clock = WorkerLink::Clock;

// A GPU's first launch may have a vendor's library to load; an emulated one grows with its case,
// unless it is sampled.
double default_timeout_seconds(const Job& job, bool emulated) {
  if (job.sampled) return job.only_ranked ? 30 : 300;
  return emulated ? 10 + 2e-5 * static_cast<double>(element_count(job.problem.shape)) : 30;
}

// One job, over as many workers as it takes.
class Watch {
 public:
  Watch(const Job& job, double timeout_seconds, JobOutcome& outcome)
      : job_(job), remaining_(job), timeout_seconds_(timeout_seconds), outcome_(outcome) {}

  // Returns false if the worker has gone.
  bool follow(WorkerLink& worker) {
    const std::size_t remaining_before = remaining_.variants.size();
    std::optional<std::string> launching;
    try {
      worker.send(remaining_);
      while (true) {
        Message message = worker.receive(launching ? deadline() : Clock::time_point::max());
        if (std::holds_alternative<Done>(message)) break;
        if (const auto* start = std::get_if<Launching>(&message)) launching = start->variant;
        if (std::holds_alternative<Launched>(message)) launching.reset();
        if (auto* result = std::get_if<Result>(&message)) record(std::move(*result));
        if (const auto* warning = std::get_if<Warning>(&message)) {
          outcome_.warnings.push_back(warning->text);
        }
      }
      remaining_.variants.clear();
      return true;
    } catch (const WorkerGone& gone) {
      if (launching) {
        fail(*launching, launch_finding(gone));
      } else if (remaining_.variants.size() == remaining_before && ++unexplained_ends_ > 1) {
        // Once can be damage that an earlier variant did to the worker's memory.
        const Finding finding{FindingKind::crash,
                              "the worker ended between launches, twice, with " + gone.ending};
        while (!is_finished()) fail(remaining_.variants.front().name, finding);
      }
      return false;
    }
  }

  bool is_finished() const { return remaining_.variants.empty(); }

 private:
  Clock::time_point deadline() const {
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(
                              std::chrono::duration<double>(timeout_seconds_));
  }

  Finding launch_finding(const WorkerGone& gone) const {
    if (!gone.timed_out)
      return {FindingKind::crash, "the launch ended the worker with " + gone.ending};
    return {FindingKind::timeout,
            fmt::format("a launch did not end within {:.3g} s; --timeout raises the limit",
                        timeout_seconds_)};
  }

  void fail(const std::string& variant, const Finding& finding) {
    Result result =
        result_for(job_, *std::ranges::find(job_.variants, variant, &VariantListing::name));
    result.status = Status::failed;
    result.findings = {finding};
    record(std::move(result));
  }

  void excuse(Result& result) {
    const Finding finding = std::exchange(result.findings, {}).front();
    result.status = Status::skipped;
    result.reason = "not ranked at this size; see the warning";
    result.counters.reset();
    outcome_.warnings.push_back(fmt::format(
        "{} {} would fail on {}, which this run only ranks: {}: {}", job_.study, result.variant,
        shape_text(job_.problem.shape), name_of(finding.kind), finding.message));
  }

  void record(Result result) {
    if (job_.only_ranked && result.status == Status::failed) excuse(result);
    std::erase_if(remaining_.variants,
                  [&](const VariantListing& v) { return v.name == result.variant; });
    const auto position = [&](const Result& r) {
      return std::ranges::find(job_.variants, r.variant, &VariantListing::name);
    };
    const auto place = std::ranges::upper_bound(outcome_.results, position(result), {}, position);
    outcome_.results.insert(place, std::move(result));
  }

  const Job& job_;
  Job remaining_;
  double timeout_seconds_;
  JobOutcome& outcome_;
  int unexplained_ends_ = 0;
};

}  // namespace

void Supervisor::run(const std::vector<Job>& jobs, std::unique_ptr<WorkerLink> first_worker,
                     std::vector<JobOutcome>& outcomes) const {
  outcomes.resize(jobs.size());
  Progress progress(jobs.size());
  run_lanes(jobs.size(), lanes, [&](std::size_t lane, const NextItem& next) {
    std::unique_ptr<WorkerLink> worker = lane == 0 ? std::move(first_worker) : nullptr;
    while (const std::optional<std::size_t> i = next()) {
      const Job& job = jobs[*i];
      progress.start_step((emulated ? "emulating " : "") + case_name(job.study, job.problem));
      Watch watch(job, timeout_seconds.value_or(default_timeout_seconds(job, emulated)),
                  outcomes[*i]);
      while (!watch.is_finished()) {
        if (!worker) worker = std::make_unique<WorkerLink>(worker_command);
        if (!watch.follow(*worker)) worker.reset();
      }
      // A sample leaves a variant's own state half way, such as a counter of finished blocks.
      if (emulated && (job.counted || job.sampled)) worker.reset();
    }
  });
}

}  // namespace kstudy
