// __half and __half2.
#pragma once

#include <emulator/prelude.h>
#include <math.h>

namespace kstudy::emulator {
struct HalfFormat {
  __host__ __device__ static float decode(unsigned short bits) {
    return __builtin_bit_cast(_Float16, bits);
  }

  template <class Real>
  __host__ __device__ static unsigned short encode(Real value) {
    return __builtin_bit_cast(unsigned short, static_cast<_Float16>(value));
  }
};
}  // namespace kstudy::emulator

#define KSTUDY_ONE __half
#define KSTUDY_WORD half
#define KSTUDY_FORMAT kstudy::emulator::HalfFormat
#include <kstudy/backends/narrow_float.h>

using half = __half;
using half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;

// Libraries look for it to learn that the types exist.
#define __CUDA_FP16_TYPES_EXIST__

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#ifdef KSTUDY_GPU_SOURCE
#include <emulator/device/narrow_floats.h>

KSTUDY_NARROW_DEVICE_CODE(__half, half, f16, float_add, half_pair_add)
#endif
