#include "harness/backends/gpu/launch_log.hpp"

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <set>

#include "harness/backends/gpu/runtime.hpp"
#include "harness/backends/gpu/vendor.hpp"

namespace kstudy::gpu {
namespace {

using std::to_string;

thread_local std::vector<KernelLaunch>* open_log = nullptr;

// "void (anonymous namespace)::scatter<float>(float*, int)" becomes "scatter".
std::string kernel_name(const void* kernel) {
  const char* mangled = mangled_kernel_name(kernel);
  std::string name = mangled == nullptr ? "a kernel" : boost::core::demangle(mangled);
  constexpr std::string_view anonymous = "(anonymous namespace)";
  for (std::size_t at = 0; (at = name.find(anonymous)) != std::string::npos;) {
    name.erase(at, anonymous.size());
  }
  name.resize(std::min(name.size(), name.find_first_of("<(")));
  return mangled == nullptr ? name : name.substr(name.find_last_of(": ") + 1);
}

std::uint64_t threads_in(dim3 block) { return std::uint64_t{block.x} * block.y * block.z; }

std::string limit_passed(const KernelLaunch& launch, const hipDeviceProp_t& device) {
  // First, since the launch of a kernel that is missing has no grid on record.
  hipFuncAttributes kernel{};
  if (hipFuncGetAttributes(&kernel, launch.kernel) != hipSuccess) {
    (void)hipGetLastError();
    return "it cannot be loaded on " + std::string(device.gcnArchName) +
           "; if the launch has a kernel as a template argument, register a plain function that "
           "calls it";
  }
  const unsigned grid[] = {launch.grid.x, launch.grid.y, launch.grid.z};
  const unsigned block[] = {launch.block.x, launch.block.y, launch.block.z};
  for (int axis = 0; axis < 3; ++axis) {
    const unsigned most = grid_limit(device, axis, block[axis]);
    if (grid[axis] == 0 || grid[axis] > most) {
      return std::string("its grid has ") + to_string(grid[axis]) + " blocks in " + "xyz"[axis] +
             ", and the limits are 1 and " + to_string(most);
    }
  }
  const std::uint64_t threads = threads_in(launch.block);
  if (threads == 0 || threads > static_cast<std::uint64_t>(kernel.maxThreadsPerBlock)) {
    return "its block has " + to_string(threads) + " threads, and the limits are 1 and " +
           to_string(kernel.maxThreadsPerBlock);
  }
  if (kernel.sharedSizeBytes + launch.dynamic_shared_bytes > device.sharedMemPerBlock) {
    return "it needs " + to_string(kernel.sharedSizeBytes) + " static and " +
           to_string(launch.dynamic_shared_bytes) +
           " dynamic bytes of shared memory, and the limit is " +
           to_string(device.sharedMemPerBlock) + shared_memory_advice;
  }
  return "its block is " + shape_text({launch.block.x, launch.block.y, launch.block.z});
}

}  // namespace

hipError_t log_launch(const KernelLaunch& launch) {
  if (open_log != nullptr) open_log->push_back(launch);
  return launch.status;
}

std::vector<KernelLaunch> launches_of(const std::function<void()>& enqueue) {
  struct Log {
    std::vector<KernelLaunch> launches;
    Log() { open_log = &launches; }
    ~Log() { open_log = nullptr; }
  } log;
  enqueue();
  return log.launches;
}

std::vector<KernelResources> resources_of(std::span<const KernelLaunch> launches,
                                          const hipDeviceProp_t& properties) {
  std::vector<KernelResources> all;
  std::set<const void*> seen;
  for (const KernelLaunch& launch : launches) {
    if (launch.status != hipSuccess || !seen.insert(launch.kernel).second) continue;
    hipFuncAttributes kernel{};
    require(hipFuncGetAttributes(&kernel, launch.kernel));
    const int threads = static_cast<int>(threads_in(launch.block));
    int resident_blocks = 0;
    require(hipOccupancyMaxActiveBlocksPerMultiprocessor(&resident_blocks, launch.kernel, threads,
                                                         launch.dynamic_shared_bytes));
    all.push_back(
        {kernel_name(launch.kernel), kernel.numRegs,
         kernel.sharedSizeBytes + launch.dynamic_shared_bytes, kernel.localSizeBytes, threads,
         static_cast<double>(resident_blocks * threads) / properties.maxThreadsPerMultiProcessor});
    for (const KernelLaunch& later : launches.subspan(&launch - launches.data() + 1)) {
      if (later.kernel == launch.kernel) ++all.back().launches;
    }
  }
  return all;
}

std::optional<std::string> explain_refusal(std::span<const KernelLaunch> launches,
                                           const hipDeviceProp_t& properties) {
  for (const KernelLaunch& launch : launches) {
    if (launch.status == hipSuccess) continue;
    return kernel_name(launch.kernel) + " did not launch (" + hipGetErrorString(launch.status) +
           "): " + limit_passed(launch, properties);
  }
  return std::nullopt;
}

}  // namespace kstudy::gpu
