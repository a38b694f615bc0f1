// WORD(text, a, b, c) runs assembly on up to three 32-bit operands, %1 to %3, and gives %0.
// LONG does the same with 64-bit ones. The expected values are worked out from the vendors'
// manuals.
#pragma once

#include "../portable/expect.hpp"

#define RUN(T, kind, clobbers, text, ...)                                     \
  [](T a = 0, T b = 0, T c = 0) {                                             \
    T d;                                                                      \
    asm volatile(text : "=&" kind(d) : kind(a), kind(b), kind(c) : clobbers); \
    return d;                                                                 \
  }(__VA_ARGS__)

#ifdef __AMDGCN__
#define CLOBBERS "memory", "vcc", "scc", "v40", "v41", "s40", "s41"
#define WORD(text, ...) RUN(unsigned, "v", CLOBBERS, text, __VA_ARGS__)
#define LONG(text, ...) RUN(unsigned long long, "v", CLOBBERS, text, __VA_ARGS__)
#else
#define WORD(text, ...) RUN(unsigned, "r", "memory", text, __VA_ARGS__)
#define LONG(text, ...) RUN(unsigned long long, "l", "memory", text, __VA_ARGS__)
#endif

namespace {

[[maybe_unused]] __device__ unsigned bits(float x) { return __float_as_uint(x); }
[[maybe_unused]] __device__ unsigned long long bits(double x) { return __double_as_longlong(x); }

constexpr unsigned nan_bits = 0x7fc00000;

}  // namespace
