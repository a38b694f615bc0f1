// What differs between AMD and NVIDIA. backends/amd and backends/nvidia each define it.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>
#include <string>

#include "reports/report.hpp"

namespace kstudy::gpu {

extern const char* const vendor_name;

// Fills in `driver`, `runtime`, `cache_bytes` and `pin_gb_per_s`.
void describe_vendor_parts(const hipDeviceProp_t& properties, Environment& environment);

// May be null.
const char* mangled_kernel_name(const void* kernel);

}  // namespace kstudy::gpu
