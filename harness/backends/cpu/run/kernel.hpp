// One kernel launch: its limits, its shared memory and its grid of blocks.
#pragma once

#include "harness/backends/cpu/check/regions.hpp"
#include "harness/backends/cpu/run/block.hpp"

namespace kstudy::emulator {

// Whether blocks and threads run from last to first.
inline constinit bool reverse_order = false;
inline constinit bool limits_only = false;

void allow_dynamic_shared(const void* kernel, std::size_t bytes);

// Counts a __shared__ variable towards the running kernel's limit.
void use_shared(Region& region);

// Stops the variant's launch function, which has called something that only a kernel may.
[[noreturn]] void refuse_on_host(const char* what);

inline GpuThread& kernel_thread(const char* what) {
  if (current_thread == nullptr) refuse_on_host(what);
  return *current_thread;
}

}  // namespace kstudy::emulator
