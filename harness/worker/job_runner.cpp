#include "harness/worker/job_runner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/arrays/array_files.hpp"
#include "harness/timing/interleave.hpp"
#include "harness/timing/samples.hpp"

namespace kstudy {
namespace {

bool any_open(std::span<Trial> trials) { return std::ranges::any_of(trials, &Trial::is_open); }

void load_inputs(Workspace& workspace, std::span<Trial> trials, std::uint64_t seed,
                 const Array* file, const std::string& values = "") {
  if (!any_open(trials)) return;
  workspace.load(seed, file, values);
  for (Trial& trial : trials) {
    trial.forget_output();
    const char* reason = trial.variant().entry.finite_only;
    if (trial.is_open() && reason != nullptr && workspace.has_special_floats()) trial.skip(reason);
  }
}

const char* description_of(Ceiling ceiling) {
  return ceiling == Ceiling::copy             ? "A plain copy of as many bytes"
         : ceiling == Ceiling::read           ? "A plain read of as many bytes"
         : ceiling == Ceiling::read_and_write ? "Plain reads and writes of as many bytes"
                                              : "Plain copies to and from the device, both at once";
}

// Precedes a sample by a launch of the same variant. That makes the cache hot, where it should be.
// It also leaves the instruction caches the same whoever ran before, which can matter to short
// launches alone.
TakeSample warmed(const TakeSample& sample, const Job& job) {
  static constexpr double short_us = 200;
  return [sample, hot = job.problem.cache == "hot", last = std::optional(0.0)]() mutable {
    if (hot || last < short_us) last = sample();
    return last = last ? sample() : std::nullopt;
  };
}

}  // namespace

void JobRunner::run(const Job& job) {
  const Study& study = files_.study(job.study);
  if (device_.timer() == nullptr) device_.set_wave_size(job.problem.wave);

  const std::string no_answer = study.skip_reason ? study.skip_reason(job.problem) : "";
  const Listener listener = [&](const Message& message) {
    const auto* result = std::get_if<Result>(&message);
    if (!job.only_failures || result == nullptr || result->status == Status::failed)
      listener_(message);
  };
  std::vector<Trial> trials;
  for (const VariantListing& listing : job.variants) {
    // With --emulate, a variant may exist on the GPU alone.
    if (const Variant* variant = find_variant(job.study, listing.name, job.problem.wave)) {
      trials.emplace_back(device_, job, *variant, listener);
      if (!no_answer.empty()) trials.back().skip(no_answer);
    }
  }
  if (!any_open(trials)) return;
  if (!job.sampled) return check_and_time(study, job, trials);
  std::optional<Workspace> workspace;
  for (Trial& trial : trials) {
    // The built-in variants meet these cases on a GPU, which a user's may never see. Its path for
    // large inputs is seldom a matter of the wave size.
    if (job.only_failures && job.problem.wave == options_.emulated_waves().front() &&
        trial.variant().is_users && trial.is_open()) {
      if (!workspace)
        load_inputs(workspace.emplace(device_, study, job.problem), trials, seed(0), nullptr);
      trial.check(*workspace, {.count = true, .patient = true});
    } else if (trial.is_open()) {
      trial.sample(BlankCase(device_, study, job.problem, seed(0)));
    }
    trial.finish();
  }
}

void JobRunner::check_and_time(const Study& study, const Job& job, std::span<Trial> trials) {
  InputFile* input = job.from_file ? files_.input_for(study) : nullptr;
  const Array* file = input != nullptr ? &input->array_for(job.problem) : nullptr;
  Workspace workspace(device_, study, job.problem);

  std::map<std::string, std::vector<NamedArray>> outputs;  // by digest, for --output
  load_inputs(workspace, trials, seed(0), file);
  for (const std::string& warning : workspace.warnings()) listener_(Warning{warning});
  for (Trial& trial : trials) {
    trial.add_note(workspace.tolerances());
    trial.check(workspace, {});
    if (job.saved && trial.is_open() && !outputs.contains(trial.result().output_digest)) {
      outputs[trial.result().output_digest] = workspace.download_outputs();
    }
    if (!options_.once) trial.check(workspace, {.reversed = true}, "in its second launch");
  }

  const auto check_on_fresh_input = [&](unsigned round, const std::string& values,
                                        const char* when) {
    if (study.from_files) return;  // there is no other
    load_inputs(workspace, trials, seed(round), nullptr, values);
    const std::string kind = values.empty() ? "" : " of the kind " + values;
    for (Trial& trial : trials) trial.check(workspace, {}, "on fresh input" + kind + when);
  };
  const std::string last_values = study.last_values ? study.last_values(job.problem) : "";
  if (!options_.once) {
    check_on_fresh_input(1, job.timed ? "" : last_values, " in the same buffers");
    if (job.counted && device_.timer() == nullptr) {
      for (Trial& trial : trials) trial.count(workspace);
    }
  }

  std::optional<Result> ceiling;
  if (job.timed && any_open(trials)) {
    if (file != nullptr) load_inputs(workspace, trials, seed(0), file);
    ceiling = time(study, job, workspace, trials);
    check_on_fresh_input(2, last_values, ", after timing");
  }

  const auto passed = std::ranges::find_if(trials, &Trial::is_open);
  if (job.saved && passed != trials.end()) {
    write_arrays(options_.output, outputs.at(passed->result().output_digest));
  }
  for (Trial& trial : trials) trial.finish();
  if (ceiling) listener_(*ceiling);
}

Result JobRunner::time(const Study& study, const Job& job, Workspace& workspace,
                       std::span<Trial> trials) {
  Timer& timer = *device_.timer();
  const std::uint64_t bytes = bytes_moved(workspace.operands());
  const std::unique_ptr<CeilingRun> ceiling = timer.ceiling(
      study.ceiling, bytes, bytes_written(workspace.operands()), job.problem.memory == "pinned");
  if (!ceiling->verify()) throw std::logic_error("the ceiling did not move its bytes");

  std::vector<TakeSample> contestants;
  SamplingLimits limits;
  for (Trial& trial : trials) {
    const Result& result = trial.result();
    limits.races.push_back(result.macros.empty() ? "" : result.configuration_of);
    contestants.push_back(warmed([&] { return trial.time(workspace); }, job));
  }
  const bool cold = job.problem.cache == "cold";
  for (unsigned way = 0; way < ceiling->ways(); ++way) {
    contestants.push_back(
        warmed([&, way] { return timer.time([&] { ceiling->launch(way); }, cold); }, job));
  }
  const auto samples = interleave(contestants, [&] { clock_.add(timer.clock_rate()); }, limits);

  std::vector<std::string> noisy;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (!trials[i].is_open()) continue;
    Result& result = trials[i].result();
    if (is_noisy(result.timing.emplace(summarize(samples[i], bytes)))) {
      noisy.push_back(result.variant);
    }
  }
  const std::string name = case_name(job.study, job.problem);
  if (!noisy.empty()) {
    listener_(Warning{
        fmt::format("{}: the samples of {} are too noisy to rank", name, fmt::join(noisy, ", "))});
  }
  if (const std::optional<double> fall = clock_.finish_case()) {
    listener_(Warning{fmt::format("{}: the GPU's clock fell by {:.0f}%", name, 100 * *fall)});
  }

  Result result = result_for(job, {ceiling_name, description_of(study.ceiling), Role::ceiling});
  for (std::size_t i = trials.size(); i < samples.size(); ++i) {
    const Timing timing = summarize(samples[i], bytes);
    if (!result.timing || timing.median_us < result.timing->median_us) result.timing = timing;
  }
  return result;
}

}  // namespace kstudy
