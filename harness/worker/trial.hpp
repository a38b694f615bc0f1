// One variant on one case: its launches, and the result that they add up to.
#pragma once

#include <functional>
#include <optional>

#include "harness/check/blank_case.hpp"
#include "harness/check/scratch.hpp"
#include "harness/check/workspace.hpp"
#include "harness/protocol/messages.hpp"
#include "harness/worker/registry.hpp"

namespace kstudy {

using Listener = std::function<void(const Message&)>;

// Thrown once the variant that did it has its result: only a new process can go on.
struct DeviceLost {};

class Trial {
 public:
  // Skips at once if the variant does not take the case.
  Trial(Device& device, const Job& job, const Variant& variant, const Listener& listener);

  const Variant& variant() const { return *variant_; }
  Result& result() { return result_; }

  // False once the result has been sent. The calls below then do nothing.
  bool is_open() const { return open_; }

  // A checked launch. `when` tells the user which one, if it fails after others passed.
  void check(Workspace& workspace, LaunchOptions options, std::string_view when = "");
  // A timed launch, checked too.
  std::optional<double> time(Workspace& workspace);
  // One more launch, for its counters.
  void count(Workspace& workspace);
  // The only launch of a case that is too large to emulate whole. It gives no verdict on values.
  void sample(const BlankCase& blank);

  // The inputs are new, so the next output need not equal the last.
  void forget_output() { last_digest_.reset(); }

  void add_note(const std::string& text);
  void skip(std::string reason);
  void finish();

 private:
  // Runs `launch_and_check`, and closes the trial if that gives it a finding or a reason to skip.
  void attempt(Workspace* workspace, std::string_view when,
               const std::function<void()>& launch_and_check);
  Observation observe(const Arguments& arguments, std::span<const Operand> operands,
                      const LaunchOptions& options);
  void warn_of_kept_units(const Observation& seen);
  void launch(const Arguments& arguments, int compute_units);
  void check_output(Workspace& workspace);
  void add(const std::vector<Finding>& findings);
  void warn(const std::vector<Finding>& warnings);

  Device* device_;
  const Variant* variant_;
  const Listener* listener_;
  LaunchFunction launch_ = nullptr;
  int compute_units_;
  Scratch scratch_;
  Result result_;
  std::optional<std::uint64_t> last_digest_;
  unsigned launches_ = 0;
  bool open_ = true;
};

}  // namespace kstudy
