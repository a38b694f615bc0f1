// __hip_bfloat16 and its pair, which HIP 5.2 lacks.
#pragma once

#include <hip/hip_runtime.h>

#if __has_include_next(<hip/hip_bf16.h>)
#include_next <hip/hip_bf16.h>
#else
#include <kstudy/backends/bfloat16_format.h>

#define KSTUDY_ONE __hip_bfloat16
#define KSTUDY_WORD bfloat16
#define KSTUDY_FORMAT kstudy::detail::Bfloat16Format
#include <kstudy/backends/narrow_float.h>
#endif
