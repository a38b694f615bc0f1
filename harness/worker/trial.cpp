#include "harness/worker/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/user_error.hpp"

namespace kstudy {
namespace {

// Launches take turns, so no right value can equal the poison twice. The signs differ, so a
// minimum and a maximum that start from `out` both go wrong; and as floats they are small enough
// that a sum added to them shows.
constexpr std::array poisons{std::byte{0xc7}, std::byte{0x47}};

// Tells a variant's own exception from one of the harness.
struct LaunchThrew {
  std::string what;
};

// An empty grid is a mistake on any device, although its message names the limits too.
bool only_passes_a_limit(const std::vector<Finding>& findings) {
  return !findings.empty() && std::ranges::all_of(findings, [](const Finding& finding) {
    const auto says = [&](const char* words) {
      return finding.message.find(words) != std::string::npos;
    };
    return finding.kind == FindingKind::launch_error && says("limit") && !says(" has 0 ");
  });
}

void* next_scratch(void* scratch, std::size_t bytes) {
  return static_cast<Scratch*>(scratch)->next(bytes);
}

}  // namespace

Trial::Trial(Device& device, const Job& job, const Variant& variant, const Listener& listener)
    : device_(&device),
      variant_(&variant),
      listener_(&listener),
      compute_units_(device.info().environment.compute_units),
      scratch_(device),
      result_(result_for(job, variant.listing)) {
  const Case& problem = job.problem;
  launch_ = variant.launch_for(problem);
  if (variant.entry.unavailable != nullptr) {
    skip(variant.entry.unavailable);
  } else if (variant.entry.wave != 0 && variant.entry.wave != problem.wave) {
    skip(variant.entry.wave == 32 ? "it is CUDA, whose waves have 32 lanes"
                                  : "it has no build for 32 lanes");
  } else if (launch_ == nullptr) {
    skip(fmt::format("its launch does not accept {}{}{}", problem.dtype,
                     problem.op.empty() ? "" : " ", problem.op));
  } else if (variant.entry.note != nullptr) {
    result_.note = variant.entry.note;
  }
}

Observation Trial::observe(const Arguments& arguments, std::span<const Operand> operands,
                           const LaunchOptions& options) {
  const int units = options.count ? device_->modelled_compute_units() : compute_units_;
  Observation seen = device_->observe([&] { launch(arguments, units); }, options);
  add(seen.findings);
  warn(seen.warnings);
  warn_of_kept_units(seen);
  if (result_.resources.empty()) result_.resources = seen.resources;
  if (seen.counters && seen.completed) {
    seen.counters->shape = result_.problem.shape;
    seen.counters->bytes_needed = bytes_moved(operands);
    result_.counters = seen.counters;
  }
  return seen;
}

void Trial::check(Workspace& workspace, LaunchOptions options, std::string_view when) {
  attempt(&workspace, when, [&] {
    options.outputs = workspace.output_bytes();
    const Observation seen = observe(workspace.arguments(), workspace.operands(), options);
    if (seen.completed && !seen.has_gaps) check_output(workspace);
    if (seen.completed && seen.has_gaps && options.patient) {
      (*listener_)(Warning{
          fmt::format("{} {} takes too long to emulate on {}, so its values there were not checked",
                      result_.study, result_.variant, shape_text(workspace.shape()))});
    }
    add(workspace.check_surroundings());
    add(scratch_.check_guards());
  });
}

std::optional<double> Trial::time(Workspace& workspace) {
  double microseconds = 0;
  attempt(&workspace, "in a timed launch", [&] {
    const bool cold = result_.problem.cache == "cold";
    microseconds =
        device_->timer()->time([&] { launch(workspace.arguments(), compute_units_); }, cold);
    check_output(workspace);
    add(workspace.check_surroundings());
  });
  return open_ ? std::optional(microseconds) : std::nullopt;
}

void Trial::count(Workspace& workspace) {
  if (!open_) return;
  result_.scratch_bytes = scratch_.total_bytes();
  scratch_.release();  // another device starts with zeroed scratch
  forget_output();
  check(
      workspace, {.count = true},
      fmt::format("on {} compute units, where it was counted", device_->modelled_compute_units()));
}

void Trial::sample(const BlankCase& blank) {
  result_.sampled = true;
  attempt(nullptr, "",
          [&] { observe(blank.arguments(), blank.operands(), {.count = true, .blank = true}); });
  if (!open_ || !result_.counters) return;
  // With no values to check, this is the only sign of a count that has wrapped.
  const Counters& counters = *result_.counters;
  const Counts& total = counters.total;
  const double moved = 32.0 * (total.loads.sectors + total.stores.sectors + total.atomics) +
                       2.0 * counters.bytes_copied;
  if (moved > counters.bytes_needed / 8.0 || counters.bytes_needed == 0) return;
  (*listener_)(Warning{fmt::format(
      "{} {} moves only {:.2g}% of the bytes of {}, so it may leave work undone; does a count wrap "
      "in 32 bits?",
      result_.study, result_.variant, 100 * moved / counters.bytes_needed,
      shape_text(counters.shape))});
}

void Trial::attempt(Workspace* workspace, std::string_view when,
                    const std::function<void()>& launch_and_check) {
  if (!open_) return;
  if (workspace != nullptr) workspace->reset_outputs(poisons[launches_++ % poisons.size()]);
  const auto check_surroundings = [&] {
    if (workspace != nullptr) add(workspace->check_surroundings());
  };
  std::optional<std::string> skip_reason;
  bool device_lost = false;
  (*listener_)(Launching{result_.variant});
  try {
    try {
      launch_and_check();
    } catch (const Skipped& skipped) {
      skip_reason = skipped.reason;
      check_surroundings();
    } catch (const LaunchFailed& failure) {
      add({{FindingKind::launch_error, failure.message}});
      check_surroundings();
    } catch (const LaunchThrew& thrown) {
      add({{FindingKind::crash, "the launch threw an exception: " + thrown.what}});
      check_surroundings();
    }
  } catch (const DeviceError& error) {
    add({{FindingKind::crash, error.what()}});
    device_lost = true;
  }
  (*listener_)(Launched{});

  if (!result_.macros.empty() && !device_lost && only_passes_a_limit(result_.findings)) {
    skip_reason = std::string(ruled_out_prefix) + result_.findings.front().message;
    result_.findings.clear();
  }
  if (!result_.findings.empty()) {
    for (Finding& finding : result_.findings) {
      if (!when.empty()) finding.message += fmt::format(" ({})", when);
    }
    result_.status = Status::failed;
    finish();
  } else if (skip_reason) {
    skip(*skip_reason);
  }
  if (device_lost) throw DeviceLost{};
}

void Trial::launch(const Arguments& arguments, int compute_units) {
  scratch_.start_launch();
  try {
    launch_(arguments, {result_.problem.wave, compute_units, &scratch_, next_scratch});
  } catch (const DeviceError&) {
    throw;
  } catch (const UserError& error) {
    throw UserError(fmt::format("the launch of {}: {}", result_.variant, error.what()));
  } catch (const std::exception& error) {
    throw LaunchThrew{error.what()};
  }
}

void Trial::check_output(Workspace& workspace) {
  const std::uint64_t digest = workspace.digest_outputs();
  const Judgement judgement = workspace.judge_outputs(digest);
  add(judgement.findings);
  // The report describes the first launch: its input is the user's file, if there is one.
  if (result_.output_digest.empty()) {
    result_.output_digest = fmt::format("{:016x}", digest);
    result_.output_value = judgement.value;
    result_.error = judgement.error;
  }
  const bool changed = last_digest_ && *last_digest_ != digest;
  if (changed && result_.findings.empty() && !variant_->entry.nondeterministic) {
    add({{FindingKind::nondeterministic,
          "two launches on the same input gave different bits, both within the bound; if that is "
          "meant, as with float atomics, add kstudy::nondeterministic to KSTUDY_VARIANT"}});
  }
  last_digest_ = digest;
}

// A kind that an earlier check has reported, with more detail, is not reported again.
void Trial::add(const std::vector<Finding>& findings) {
  const std::vector<Finding> earlier = result_.findings;
  for (const Finding& finding : findings) {
    if (std::ranges::count(earlier, finding.kind, &Finding::kind) == 0) {
      result_.findings.push_back(finding);
    }
  }
}

// Once for its lines, whichever threads and cases show it.
void Trial::warn(const std::vector<Finding>& warnings) {
  static std::set<std::string> said;
  for (const Finding& warning : warnings) {
    std::string key = result_.study + " " + result_.variant;
    for (const Site& site : warning.sites) key += fmt::format(" {}", site.source.line);
    if (!said.insert(key).second) continue;
    (*listener_)(
        Warning{fmt::format("{} {}: {}", result_.study, result_.variant, warning.message)});
  }
}

// Launches that are not counted see a small device, whose size a static variable may have kept.
void Trial::warn_of_kept_units(const Observation& seen) {
  static std::set<std::string> told_of_few;
  const std::string name = result_.study + " " + result_.variant;
  if (seen.asked_for_units && !seen.counters) told_of_few.insert(name);
  if (seen.asked_for_units || !seen.counters || !seen.counters->predicts_a_time() ||
      seen.counters->bottlenecks[0].limit != Limit::small_grid || told_of_few.erase(name) == 0)
    return;
  (*listener_)(Warning{fmt::format(
      "{} seems to keep the {} compute units of an earlier launch, so its modelled time may be far "
      "too long; size its grid by gpu.compute_units, or ask in every launch",
      name, compute_units_)});
}

void Trial::add_note(const std::string& text) {
  if (!text.empty()) result_.note += (result_.note.empty() ? "" : "; ") + text;
}

void Trial::skip(std::string reason) {
  if (!open_) return;
  result_.status = Status::skipped;
  result_.reason = std::move(reason);
  finish();
}

void Trial::finish() {
  if (!open_) return;
  open_ = false;
  if (result_.scratch_bytes == 0) result_.scratch_bytes = scratch_.total_bytes();
  if (result_.status != Status::passed) result_.timing.reset();
  (*listener_)(result_);
  scratch_.release();
}

}  // namespace kstudy
