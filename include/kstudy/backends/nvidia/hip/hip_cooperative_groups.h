// CUDA's cooperative groups have HIP's interface.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <hip/hip_runtime.h>
