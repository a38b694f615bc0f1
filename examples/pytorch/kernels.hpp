// The calls into kstudy. They see none of PyTorch's headers, which nvcc is slow to read.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <span>
#include <string_view>

using Integers = std::span<const std::int64_t>;

cudaError_t copy_view(void* out, const void* in, Integers shape, Integers strides,
                      std::int64_t element_bytes, cudaStream_t stream);

enum class Float { f16, bf16, f32, f64 };

cudaError_t reduce_floats(std::string_view op, Float type, void* out, const void* in,
                          Integers shape, Integers dims, cudaStream_t stream);
