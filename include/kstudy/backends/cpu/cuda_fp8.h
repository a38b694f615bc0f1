// CUB names the 8-bit floating-point types. They can be stored and moved; converting one is a
// compile error that says so.
#pragma once

#include <cuda_bf16.h>

using __nv_fp8_storage_t = unsigned char;

#define KSTUDY_FP8(name)                                                                    \
  struct name {                                                                             \
    __nv_fp8_storage_t __x;                                                                 \
    name() = default;                                                                       \
    __attribute__((unavailable("the emulator lacks fp8"))) explicit name(float);            \
    __attribute__((unavailable("the emulator lacks fp8"))) explicit operator float() const; \
  }
KSTUDY_FP8(__nv_fp8_e4m3);
KSTUDY_FP8(__nv_fp8_e5m2);
#undef KSTUDY_FP8
