// bfloat16 is the upper half of a float. Not every compiler has a type for it.
#pragma once

namespace kstudy::detail {

struct Bfloat16Format {
  __host__ __device__ static float decode(unsigned bits) {
    return __builtin_bit_cast(float, bits << 16);
  }

  __host__ __device__ static unsigned short encode(float value) {
    const auto bits = __builtin_bit_cast(unsigned, value);
    return __builtin_isnan(value) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }

  // An inexact float is cut short and made odd, so that it cannot pass for a tie.
  __host__ __device__ static unsigned short encode(double value) {
    const auto near = static_cast<float>(value);
    const unsigned cut =
        __builtin_bit_cast(unsigned, near) - (__builtin_fabs(near) > __builtin_fabs(value));
    return encode(__builtin_bit_cast(float, cut | (near != value)));
  }
};

}  // namespace kstudy::detail
