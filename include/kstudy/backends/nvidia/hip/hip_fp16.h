// CUDA's __half has HIP's interface.
#pragma once

#include <cuda_fp16.h>
