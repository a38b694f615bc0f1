// Loads and stores with cache hints, bit casts and integer intrinsics.
#pragma once

#include <hip/detail/entry_points.h>

#include <type_traits>

// The emulator has no caches, so a hint changes nothing.
#define KSTUDY_EMULATOR_LOAD(name)                  \
  template <class T>                                \
  KSTUDY_EMULATOR_INLINE T name(const T* address) { \
    return *address;                                \
  }
#define KSTUDY_EMULATOR_STORE(name)                                             \
  template <class T>                                                            \
  KSTUDY_EMULATOR_INLINE void name(T* address, std::type_identity_t<T> value) { \
    *address = value;                                                           \
  }
KSTUDY_EMULATOR_LOAD(__ldg)
KSTUDY_EMULATOR_LOAD(__ldca)
KSTUDY_EMULATOR_LOAD(__ldcg)
KSTUDY_EMULATOR_LOAD(__ldcs)
KSTUDY_EMULATOR_LOAD(__ldlu)
KSTUDY_EMULATOR_LOAD(__ldcv)
KSTUDY_EMULATOR_STORE(__stwb)
KSTUDY_EMULATOR_STORE(__stcg)
KSTUDY_EMULATOR_STORE(__stcs)
KSTUDY_EMULATOR_STORE(__stwt)
#undef KSTUDY_EMULATOR_LOAD
#undef KSTUDY_EMULATOR_STORE

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline double __hiloint2double(int high, int low) {
  return __longlong_as_double(static_cast<long long>(high) << 32 | static_cast<unsigned>(low));
}

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }

inline unsigned long long __brevll(unsigned long long x) {
  x = (x >> 1 & 0x5555555555555555) | (x & 0x5555555555555555) << 1;
  x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
  x = (x >> 4 & 0x0f0f0f0f0f0f0f0f) | (x & 0x0f0f0f0f0f0f0f0f) << 4;
  return __builtin_bswap64(x);
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }

// Nibble n of `selector` picks byte n of the result from the eight bytes of high:low.
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const unsigned long long bytes = static_cast<unsigned long long>(high) << 32 | low;
  return (bytes >> 8 * (selector & 7) & 0xff) | (bytes >> 8 * (selector >> 4 & 7) & 0xff) << 8 |
         (bytes >> 8 * (selector >> 8 & 7) & 0xff) << 16 |
         (bytes >> 8 * (selector >> 12 & 7) & 0xff) << 24;
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return (static_cast<unsigned long long>(high) << 32 | low) << (shift & 31) >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (static_cast<unsigned long long>(high) << 32 | low) >> (shift & 31);
}
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mul24(int a, int b) {
  return static_cast<int>(static_cast<long long>(a << 8 >> 8) * (b << 8 >> 8));
}
inline unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned long long>(a) * b >> 32;
}
inline int __mulhi(int a, int b) { return static_cast<int>(static_cast<long long>(a) * b >> 32); }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<__uint128_t>(a) * b >> 64;
}
inline long long __mul64hi(long long a, long long b) {
  return static_cast<long long>(static_cast<__int128_t>(a) * b >> 64);
}

// Ticks advance with every call, so that a spin on the clock ends.
inline long long clock64() { return kstudy::emulator::ticks(); }
[[noreturn]] KSTUDY_EMULATOR_INLINE void __trap() { kstudy::emulator::trap(); }
