// __hip_bfloat16 and its pair.
#pragma once

#include <hip/hip_runtime.h>

#include <kstudy/backends/bfloat16_format.h>

#define KSTUDY_ONE __hip_bfloat16
#define KSTUDY_WORD bfloat16
#define KSTUDY_FORMAT kstudy::detail::Bfloat16Format
#include <kstudy/backends/narrow_float.h>
