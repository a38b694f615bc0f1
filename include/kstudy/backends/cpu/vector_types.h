// float4 and its kin, with the sizes and alignments that they have on a GPU, and dim3.
#pragma once

#include <emulator/qualifiers.h>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define KSTUDY_VECTOR4(name, T, alignment)       \
  struct alignas(alignment) name { T x, y, z, w; }; \
  constexpr name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }

#define KSTUDY_VECTORS(name, T)                                         \
  struct name##1 { T x; };                                              \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                    \
  struct name##3 { T x, y, z; };                                        \
  constexpr name##1 make_##name##1(T x) { return {x}; }                 \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  KSTUDY_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

// CUDA 13 names the alignment of a vector of 32 bytes.
#define KSTUDY_WIDE_VECTORS(name, T) \
  KSTUDY_VECTORS(name, T) KSTUDY_VECTOR4(name##4_16a, T, 16) KSTUDY_VECTOR4(name##4_32a, T, 32)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

KSTUDY_VECTORS(char, signed char)
KSTUDY_VECTORS(uchar, unsigned char)
KSTUDY_VECTORS(short, short)
KSTUDY_VECTORS(ushort, unsigned short)
KSTUDY_VECTORS(int, int)
KSTUDY_VECTORS(uint, unsigned)
KSTUDY_VECTORS(float, float)
KSTUDY_WIDE_VECTORS(long, long)
KSTUDY_WIDE_VECTORS(ulong, unsigned long)
KSTUDY_WIDE_VECTORS(longlong, long long)
KSTUDY_WIDE_VECTORS(ulonglong, unsigned long long)
KSTUDY_WIDE_VECTORS(double, double)
#undef KSTUDY_WIDE_VECTORS
#undef KSTUDY_VECTORS
#undef KSTUDY_VECTOR4

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned nx = 1, unsigned ny = 1, unsigned nz = 1) : x(nx), y(ny), z(nz) {}
  constexpr dim3(uint3 sides) : x(sides.x), y(sides.y), z(sides.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
