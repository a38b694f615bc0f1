// Bit counts, wide products and the other integer intrinsics.
#pragma once

#include <emulator/device/gpu_math.h>
#include <vector_types.h>

#include <kstudy/backends/packed_integers.h>

KSTUDY_INTRINSIC int __popc(unsigned x) { return __builtin_popcount(x); }
KSTUDY_INTRINSIC int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
KSTUDY_INTRINSIC int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
KSTUDY_INTRINSIC int __clzll(long long x) { return __builtin_clzg(0ULL + x, 64); }
KSTUDY_INTRINSIC int __ffs(int x) { return __builtin_ffs(x); }
KSTUDY_INTRINSIC int __ffsll(long long x) { return __builtin_ffsll(x); }
KSTUDY_INTRINSIC unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
KSTUDY_INTRINSIC unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}

// Nibble n of `selector` picks byte n of the result from the eight bytes of high:low.
KSTUDY_INTRINSIC unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const unsigned long long bytes = 1ULL * high << 32 | low;
  const auto pick = [=](int n) { return (bytes >> 8 * (selector >> 4 * n & 7) & 0xff) << 8 * n; };
  return pick(0) | pick(1) | pick(2) | pick(3);
}

// The forms with a `c` clamp the shift to 32, where the others wrap it.
KSTUDY_INTRINSIC unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return (1ULL * high << 32 | low) << __builtin_elementwise_min(shift, 32U) >> 32;
}
KSTUDY_INTRINSIC unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return (1ULL * high << 32 | low) >> __builtin_elementwise_min(shift, 32U);
}
KSTUDY_INTRINSIC unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift & 31);
}
KSTUDY_INTRINSIC unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift & 31);
}

KSTUDY_INTRINSIC unsigned __umul24(unsigned a, unsigned b) {
  return (a & 0xffffff) * (b & 0xffffff);
}
KSTUDY_INTRINSIC int __mul24(int a, int b) {
  return 1LL * (int(unsigned(a) << 8) >> 8) * (int(unsigned(b) << 8) >> 8);
}
KSTUDY_INTRINSIC unsigned __umulhi(unsigned a, unsigned b) { return 1ULL * a * b >> 32; }
KSTUDY_INTRINSIC int __mulhi(int a, int b) { return 1LL * a * b >> 32; }
KSTUDY_INTRINSIC unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __uint128_t(a) * b >> 64;
}
KSTUDY_INTRINSIC long long __mul64hi(long long a, long long b) { return __int128_t(a) * b >> 64; }

// Means that cannot overflow, rounded down or (`r`) up, and sums of absolute differences.
KSTUDY_INTRINSIC int __hadd(int a, int b) { return (0LL + a + b) >> 1; }
KSTUDY_INTRINSIC int __rhadd(int a, int b) { return (1LL + a + b) >> 1; }
KSTUDY_INTRINSIC unsigned __uhadd(unsigned a, unsigned b) { return (0LL + a + b) >> 1; }
KSTUDY_INTRINSIC unsigned __urhadd(unsigned a, unsigned b) { return (1LL + a + b) >> 1; }
KSTUDY_INTRINSIC unsigned __sad(int a, int b, unsigned sum) { return llabs(0LL + a - b) + sum; }
KSTUDY_INTRINSIC unsigned __usad(unsigned a, unsigned b, unsigned sum) {
  return llabs(0LL + a - b) + sum;
}

// The place of the `offset`th set bit, counting from `base` upwards or, if negative, downwards.
KSTUDY_INTRINSIC unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0U;
  const int step = offset > 0 ? 1 : -1;
  for (int place = base; place >= 0 && place < 32; place += step) {
    if ((mask >> place & 1) && (offset -= step) == 0) return place;
  }
  return ~0U;
}

KSTUDY_INTRINSIC unsigned __bitextract_u32(unsigned x, unsigned first, unsigned count) {
  return x >> (first & 31) & ((1U << (count & 31)) - 1);
}
KSTUDY_INTRINSIC unsigned __bitinsert_u32(unsigned x, unsigned field, unsigned first,
                                          unsigned count) {
  const unsigned mask = ((1U << (count & 31)) - 1) << (first & 31);
  return (x & ~mask) | (field << (first & 31) & mask);
}
