// HIP 5.2's header needs the runtime's, and does not include it.
#pragma once

#include <hip/hip_runtime.h>

#include_next <hip/hip_cooperative_groups.h>
