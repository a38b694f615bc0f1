// What differs between AMD and NVIDIA. backends/amd and backends/nvidia each define it.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>
#include <string>

#include "reports/report.hpp"

namespace kstudy::gpu {

extern const char* const vendor_name;
// For events that enclose a timed launch.
extern const unsigned timing_event_flags;
// Ends the message for a kernel that needs too much shared memory.
extern const char* const shared_memory_advice;

// The most blocks that a grid may have along `axis`, with `block_side` threads each along it.
unsigned grid_limit(const hipDeviceProp_t& properties, int axis, unsigned block_side);

// An upper bound of the last-level cache, which the runtime may not know.
std::uint64_t largest_cache_bytes(const hipDeviceProp_t& properties);

// Fills in `driver`, `runtime` and `pin_gb_per_s`.
void describe_vendor_parts(const hipDeviceProp_t& properties, Environment& environment);

// May be null.
const char* mangled_kernel_name(const void* kernel);

}  // namespace kstudy::gpu
