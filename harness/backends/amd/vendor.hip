#include "harness/backends/gpu/vendor.hpp"

#include <algorithm>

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

// Pin bandwidth stays unknown: it is not 2 x clock x width on every chip.
void describe_vendor_parts(const hipDeviceProp_t& properties, Environment& environment) {
  int driver = 0;
  int runtime = 0;
  require(hipDriverGetVersion(&driver));
  require(hipRuntimeGetVersion(&runtime));
  environment.driver = hip_version(driver);
  environment.runtime = hip_version(runtime);
  // HIP does not report the Infinity Cache, so the flush assumes the largest, an MI300's.
  constexpr std::uint64_t infinity_cache_bytes = 256 << 20;
  environment.cache_bytes = std::max<std::uint64_t>(properties.l2CacheSize, infinity_cache_bytes);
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
  return kstudy::gpu::log_launch(
      {kernel, grid, block, shared, launch(kernel, grid, block, arguments, shared, stream)});
}
