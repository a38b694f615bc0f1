// Which kernels a variant launched, for their resources and to explain a refused launch. Each
// vendor's file stands in for the runtime's launch call and reports here.
#pragma once

#include <dlfcn.h>
#include <hip/hip_runtime.h>

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "reports/report.hpp"

namespace kstudy::gpu {

struct KernelLaunch {
  const void* kernel;
  dim3 grid;
  dim3 block;
  std::size_t dynamic_shared_bytes;
  hipError_t status;
};

// Returns the launch's status.
hipError_t log_launch(const KernelLaunch& launch);

// Runs `enqueue`, and returns what was logged meanwhile.
std::vector<KernelLaunch> launches_of(const std::function<void()>& enqueue);

// One entry a kernel.
std::vector<KernelResources> resources_of(std::span<const KernelLaunch> launches,
                                          const hipDeviceProp_t& properties);

// The first launch that the runtime refused, with the limit that it passed.
std::optional<std::string> explain_refusal(std::span<const KernelLaunch> launches,
                                           const hipDeviceProp_t& properties);

// The runtime's own function, for one of the same name in this program.
template <class Function>
Function* runtime_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace kstudy::gpu
