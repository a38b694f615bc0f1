#include "harness/backends/gpu/vendor.hpp"

#include <algorithm>

#include "harness/backends/amd/last_error.hpp"
#include "harness/backends/gpu/launch_log.hpp"
#include "harness/backends/gpu/runtime.hpp"

std::string kstudy::backend_name() { return "amd"; }

namespace kstudy::gpu {
namespace {

std::string hip_version(int version) {
  return "HIP " + std::to_string(version / 10000000) + "." + std::to_string(version / 100000 % 100);
}

}  // namespace

const char* const vendor_name = "AMD";
const char* const shared_memory_advice = "";  // the limit cannot be raised

// A default event fences the whole system, which flushes the caches. HIP 5.2 can only narrow that.
#ifdef hipEventDisableSystemFence
const unsigned timing_event_flags = hipEventDisableSystemFence;
#else
const unsigned timing_event_flags = hipEventReleaseToDevice;
#endif

// The launch is refused by its threads along each axis, whatever maxGridSize says.
unsigned grid_limit(const hipDeviceProp_t&, int, unsigned block_side) {
  return UINT32_MAX / std::max(block_side, 1U);
}

// HIP does not report the Infinity Cache, so this assumes the largest, an MI300's.
std::uint64_t largest_cache_bytes(const hipDeviceProp_t& properties) {
  return std::max(properties.l2CacheSize, 256 << 20);
}

// Pin bandwidth stays unknown: it is not 2 x clock x width on every chip.
void describe_vendor_parts(const hipDeviceProp_t&, Environment& environment) {
  int driver = 0;
  int runtime = 0;
  require(hipDriverGetVersion(&driver));
  require(hipRuntimeGetVersion(&runtime));
  environment.driver = hip_version(driver);
  environment.runtime = hip_version(runtime);
}

const char* mangled_kernel_name(const void* kernel) {
  return hipKernelNameRefByPtr(kernel, nullptr);
}

}  // namespace kstudy::gpu

// Takes the place of the runtime's, for the worker and all that it loads.
extern "C" hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                      std::size_t shared, hipStream_t stream) {
  using Launch = hipError_t(const void*, dim3, dim3, void**, std::size_t, hipStream_t);
  static Launch* const launch = kstudy::gpu::runtime_function<Launch>("hipLaunchKernel");
  const hipError_t status = launch(kernel, grid, block, arguments, shared, stream);
  kstudy::gpu::keep_error(status);
  return kstudy::gpu::log_launch({kernel, grid, block, shared, status});
}
