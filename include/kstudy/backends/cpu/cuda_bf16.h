// __nv_bfloat16 and __nv_bfloat162.
#pragma once

#include <cuda_fp16.h>
#include <kstudy/backends/bfloat16_format.h>

namespace kstudy::emulator {
// The machine converts in one instruction, which does not branch on the value.
struct Bfloat16Format : detail::Bfloat16Format {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  template <class Real>
  __host__ __device__ static unsigned short encode(Real value) {
    return __builtin_bit_cast(unsigned short, static_cast<__bf16>(value));
  }
#endif
};
}  // namespace kstudy::emulator

#define KSTUDY_ONE __nv_bfloat16
#define KSTUDY_WORD bfloat16
#define KSTUDY_FORMAT kstudy::emulator::Bfloat16Format
#include <kstudy/backends/narrow_float.h>

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

// Libraries look for it to learn that the types exist.
#define __CUDA_BF16_TYPES_EXIST__

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#ifdef KSTUDY_GPU_SOURCE
KSTUDY_NARROW_DEVICE_CODE(__nv_bfloat16, bfloat16, bf16, bfloat_add, bfloat_pair_add)
#endif
