// The emulated device: all its state, and the work that a runtime can give it. One thread at a
// time.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>
#include <span>

#include "emulator/checks/memory.hpp"
#include "emulator/checks/races.hpp"
#include "emulator/code/module.hpp"
#include "emulator/counters/tally.hpp"
#include "emulator/machine/limits.hpp"

namespace kstudy::emulator {

struct LoadedModule {
  Module code;
  std::vector<Region*> variables{};  // by their numbers in `code`
};

// The runtime has held it against the limits, and the kernel is not `unsupported`.
struct Launch {
  const LoadedModule* module = nullptr;
  const Kernel* kernel = nullptr;
  Index3 grid{};
  Index3 block{};
  std::size_t dynamic_shared_bytes = 0;
  void* const* arguments = nullptr;  // a pointer to each
  bool cooperative = false;
};

// Rows of `width` bytes, which the runtime has found to lie inside their regions.
struct Transfer {
  struct Side {
    std::uintptr_t address = 0;
    std::size_t pitch = 0;
    Region* region = nullptr;  // null for ordinary host memory
  };
  Side to{};
  Side from{};
  std::optional<std::uint8_t> fill{};  // instead of `from`
  std::size_t width = 0;
  std::size_t height = 1;
};

// The call that enqueues some work.
struct Call {
  Stream stream = 0;
  const char* what = "a kernel";  // a literal, such as "hipMemcpy"
  const Place* place = nullptr;
};

// Of a run of launches that need not be run whole; see sampling.hpp.
struct Sampling {
  std::uint64_t budget = 0;  // in instructions that are not arithmetic
  std::uint64_t work = 0;
  bool has_gaps = false;  // some work was skipped, or the inputs are blank, so values mean nothing
  unsigned surveys = 0;

  bool is_over_budget() const { return work > budget; }
  bool is_far_over_budget() const { return work > std::max<std::uint64_t>(4'000'000, 2 * budget); }
};

class Device {
 public:
  Limits limits;
  Memory memory;
  Streams streams{figures::host_round_trip};
  Findings findings;
  Origins origins;
  std::uint64_t clock = 0;  // what clock64 gives

  bool reversed = false;  // run blocks, waves and lanes in the opposite order
  std::optional<Sampling> sampling;
  std::optional<Tally> tally;  // counts, while there is one
  // Called now and then during a kernel with its finished and total blocks. False ends the launch.
  std::function<bool(std::uint64_t, std::uint64_t)> progress;

  bool has_gaps() const { return sampling && sampling->has_gaps; }

  // `host_storage` gives the host's copy of a managed variable, which then serves both sides.
  LoadedModule& load(Module module, const std::function<void*(const Variable&)>& host_storage);
  // Gives the variables their first values again.
  void reset_variables(LoadedModule& module);

  // False if a finding, or `progress`, ended it early.
  bool launch(const Call& call, const Launch& launch);
  // Reports undefined bytes that go to the host.
  void transfer(const Call& call, const Transfer& transfer);
  // Races, as a write would, with any other stream that may still use the region.
  void free_in_stream(const Call& call, Region& region);
  // By host code, to bytes that lie inside a region which it may access.
  void host_access(Region& region, std::uintptr_t address, std::size_t bytes, Use use,
                   const Place* place);
  // Reports undefined bytes in the result of a variant.
  void check_result(Region& region);
  // Forgets all accesses and findings so far. The device must be idle.
  void forget();

 private:
  void report_undefined(const Actor& receiver, Region& region, std::size_t offset,
                        std::size_t bytes);
  void end_operation(const Work& work);

  std::deque<LoadedModule> modules_;
  HostPlaces host_places_;
};

}  // namespace kstudy::emulator
