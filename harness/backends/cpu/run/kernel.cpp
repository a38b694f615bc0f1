#include "harness/backends/cpu/run/kernel.hpp"

#include <fmt/core.h>
#include <unwind.h>

#include <cstring>
#include <kstudy/launch.hpp>
#include <map>
#include <utility>
#include <vector>

#include "harness/backends/cpu/api/errors.hpp"
#include "harness/backends/cpu/check/access.hpp"
#include "harness/backends/cpu/check/findings.hpp"
#include "harness/backends/cpu/check/ordering.hpp"
#include "harness/backends/cpu/check/streams.hpp"
#include "harness/backends/cpu/count/counters.hpp"
#include "harness/backends/cpu/run/fibers.hpp"
#include "harness/backends/cpu/run/scheduler.hpp"

namespace kstudy::emulator {

// Twice the most that a block can have, so that an index past the end still lands here.
alignas(65536) char dynamic_shared[2 * largest_shared_limit];

namespace {

struct RunningKernel {
  const CodeSite* launch_site = nullptr;
  const char* name = nullptr;  // null until the first thread enters it
  void* address = nullptr;     // somewhere in its code
  std::size_t dynamic_bytes = 0;
  std::size_t static_bytes = 0;
  std::vector<Region*> shared{};
};

RunningKernel kernel;
std::map<const void*, std::size_t> opted_in;

void refuse(hipError_t error, const std::string& reason) {
  fail(error, reason);
  mark_error_reported();
  report(FindingKind::launch_error, {{kernel.launch_site}}, [&](const Names& who) {
    return fmt::format("the launch by {} failed: {}", who[0], reason);
  });
  cut_short = true;
}

// Why the shape cannot launch, or "".
std::string shape_problem(const LaunchShape& shape) {
  const std::array grid{shape.grid.x, shape.grid.y, shape.grid.z};
  const std::array sides{shape.block.x, shape.block.y, shape.block.z};
  const double threads = 1.0 * sides[0] * sides[1] * sides[2];
  if (threads > max_block_threads) {
    return fmt::format("a block of {:.0f} threads passes the limit of {}", threads,
                       max_block_threads);
  }
  for (int i = 0; i < 3; ++i) {
    const char axis = "xyz"[i];
    if (grid[i] == 0 || sides[i] == 0) {
      return fmt::format("{} {} is 0 and must be at least 1; launch nothing when there is no work",
                         grid[i] == 0 ? "grid" : "block", axis);
    }
    if (grid[i] > max_grid_sides[i]) {
      return fmt::format("grid {} is {}, past the limit of {}", axis, grid[i], max_grid_sides[i]);
    }
    if (sides[i] > max_block_sides[i]) {
      return fmt::format("block {} is {}, past the limit of {}", axis, sides[i],
                         max_block_sides[i]);
    }
    if (std::uint64_t{grid[i]} * sides[i] >> 32 != 0) {
      return fmt::format("grid {0} times block {0} passes AMD's limit of 4294967295 threads", axis);
    }
  }
  return "";
}

std::string shared_memory_problem() {
  const std::size_t total = kernel.static_bytes + kernel.dynamic_bytes;
  if (std::max(total, kernel.dynamic_bytes) <= default_shared_limit) return "";
  // Static arrays are met as the kernel runs, so there may be more to come.
  const std::string asked = fmt::format(
      "{} asks for {}{} dynamic bytes of shared memory", kernel.name,
      kernel.static_bytes == 0 ? "" : fmt::format("{} static and ", kernel.static_bytes),
      kernel.dynamic_bytes);
  if (kernel.static_bytes > default_shared_limit) {
    return fmt::format("{}, past the limit of {} static bytes", asked, default_shared_limit);
  }
  if (std::max(total, kernel.dynamic_bytes) > opt_in_shared_limit()) {
    return fmt::format("{}, past the device's limit of {} bytes", asked, opt_in_shared_limit());
  }
  const auto allowed = opted_in.find(_Unwind_FindEnclosingFunction(kernel.address));
  if (allowed == opted_in.end()) {
    return fmt::format("{}, past the limit of {} bytes; opt in to more with hipFuncSetAttribute",
                       asked, default_shared_limit);
  }
  if (kernel.dynamic_bytes <= allowed->second) return "";
  return fmt::format("{}, past the limit of {} dynamic bytes that hipFuncSetAttribute set", asked,
                     allowed->second);
}

// On a fiber. The message is gone before the stack is dropped.
template <class Problem>
void abandon_if(hipError_t error, Problem problem) {
  if (const std::string reason = problem(); !reason.empty()) refuse(error, reason);
  if (cut_short) abandon_launch();
}

// What a kernel finds there is not what the last block left, nor zero.
void poison(const Region& region) {
  std::memset(reinterpret_cast<void*>(region.begin), 0xff, region.bytes);
}

Region& dynamic_region() {
  static Region& region = add_region({.begin = reinterpret_cast<std::uintptr_t>(dynamic_shared),
                                      .reach = sizeof dynamic_shared,
                                      .space = Space::shared,
                                      .name = "dynamic shared memory"});
  return region;
}

void run_grid(const LaunchShape& shape, Operation& operation) {
  grid_sides = shape.grid;
  const std::uint64_t blocks = std::uint64_t{shape.grid.x} * shape.grid.y * shape.grid.z;
  for (std::uint64_t i = 0; i < blocks && !cut_short; ++i) {
    block_index = index_of(reverse_order ? blocks - 1 - i : i, shape.grid);
    operation.block_starts.push_back(begin_block());
    for (const Region* region : kernel.shared) poison(*region);
    if (!run_block()) cut_short = true;
    if (counting) count_phase_end();
    if (kernel.name == nullptr)
      refuse(hipErrorInvalidDeviceFunction, "the function is not __global__");
  }
}

}  // namespace

void allow_dynamic_shared(const void* function, std::size_t bytes) { opted_in[function] = bytes; }

void use_shared(Region& region) {
  if (std::ranges::find(kernel.shared, &region) != kernel.shared.end()) return;
  kernel.shared.push_back(&region);
  kernel.static_bytes += region.bytes;
  poison(region);
  abandon_if(hipErrorInvalidValue, shared_memory_problem);
}

void refuse_on_host(const char* what) {
  fail_launch(fmt::format("host code calls {}, which only a kernel may", what).c_str());
}

bool declare_shared(const volatile void* address, std::size_t bytes, const char* name) {
  const auto begin = reinterpret_cast<std::uintptr_t>(address);
  for (const Region* region : kernel.shared) {
    if (region->begin == begin) return true;
  }
  Region* region = region_at(begin);
  if (region == nullptr) {
    region = &add_region({.begin = begin,
                          .bytes = bytes,
                          .reach = 65536,
                          .space = Space::shared,
                          .name = fmt::format("shared `{}`", name)});
  }
  if (current_thread != nullptr) use_shared(*region);
  return true;
}

void enter_kernel(const char* name, long long max_threads, long long, long long) {
  GpuThread* thread = running_thread();
  if (thread == nullptr) refuse_on_host("a __global__ function without <<<>>>");
  if (kernel.name == nullptr || current_thread != nullptr) [[unlikely]] {
    kernel.name = name;
    kernel.address = __builtin_return_address(0);
    abandon_if(hipErrorInvalidConfiguration, [&] {
      if (current_thread != nullptr) return fmt::format("a kernel calls the kernel {}", name);
      if (max_threads <= 0 || block.thread_count <= max_threads) return shared_memory_problem();
      return fmt::format(
          "a block of {} threads passes the limit of {} in the __launch_bounds__ of {}",
          block.thread_count, max_threads, name);
    });
  }
  thread->absent_value.site = nullptr;
  current_thread = thread;
}

void check_pointer_argument(const volatile void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const Region* region = region_near(address);
  const bool inside = region != nullptr && region->holds(address, 1);
  const bool on_host = inside ? region->is_symbol() && !region->address_requested
                              : read_only_region(address) != nullptr;
  if (!on_host || current_thread != nullptr) return;
  report(FindingKind::out_of_bounds, {{&host_site()}}, [&](const Names& who) {
    return inside
               ? fmt::format("{} passes a kernel the host's address of {}; use hipGetSymbolAddress",
                             who[0], region->name)
               : who[0] + " passes a kernel a constant in host memory; copy it to the device";
  });
  cut_short = true;
}

void run_kernel(const LaunchShape& shape, void (*thread)(void*), void* closure) {
  if (current_thread != nullptr) {
    refuse(hipErrorNotSupported, "the emulator cannot launch a kernel from a kernel");
    abandon_launch();
  }
  if (cut_short) return;
  kernel = {.launch_site = &host_site(), .dynamic_bytes = shape.dynamic_shared_bytes};
  if (const std::string reason = shape_problem(shape); !reason.empty()) {
    return refuse(hipErrorInvalidConfiguration, reason);
  }
  if (!is_stream(shape.stream)) return refuse(hipErrorInvalidHandle, "its stream does not exist");
  if (limits_only) return;

  Region& dynamic = dynamic_region();
  dynamic.bytes = std::min(shape.dynamic_shared_bytes, largest_shared_limit);
  kernel.shared.push_back(&dynamic);
  forget_site_regions();
  prepare_block(shape.block, thread, closure, reverse_order);

  Operation& operation = begin_operation(shape.stream, "a kernel", *kernel.launch_site);
  operation.grid = shape.grid;
  operation.block = shape.block;
  operation.reversed = reverse_order;
  begin_kernel_ordering();
  const bool watched = std::exchange(watching_host, false);  // threads copy their arguments
  run_grid(shape, operation);
  watching_host = watched;
  end_operation(counting ? count_kernel_end(operation.block_starts.size(),
                                            kernel.static_bytes + dynamic.bytes)
                         : Work{});
}

void trap() {
  const GpuThread& thread = kernel_thread("__trap");
  report(FindingKind::crash, {actor(thread, site_of(KSTUDY_HOOK_FRAME))},
         [](const Names& who) { return who[0] + " calls __trap"; });
  abandon_launch();
}

}  // namespace kstudy::emulator
