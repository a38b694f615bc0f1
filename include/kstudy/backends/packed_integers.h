// CUDA's arithmetic on the bytes or halves of a word, for the back ends whose toolchain lacks it.
#pragma once

#include <kstudy/backends/traits.h>

namespace kstudy::detail {

template <class Part>
__device__ int part(unsigned word, int index) {
  return static_cast<Part>(word >> 8 * sizeof(Part) * index);
}

// Sums the products of the parts of `a` with as many bytes of `b`, from byte `first` on.
template <class Part, class Byte>
__device__ unsigned dot(unsigned a, unsigned b, unsigned sum, int first = 0) {
  for (int i = 0; i < int(4 / sizeof(Part)); ++i)
    sum += part<Part>(a, i) * part<Byte>(b, first + i);
  return sum;
}

template <class Part, class Combine>
__device__ unsigned each_part(unsigned a, unsigned b, Combine combine) {
  unsigned word = 0;
  for (int i = 0; i < int(4 / sizeof(Part)); ++i) {
    const unsigned result = static_cast<Bits<Part>>(combine(part<Part>(a, i), part<Part>(b, i)));
    word |= result << 8 * sizeof(Part) * i;
  }
  return word;
}

template <class Part>
__device__ int saturate(int x) {
  constexpr int lowest = std::is_signed_v<Part> ? -(1 << (8 * sizeof(Part) - 1)) : 0;
  return min(max(x, lowest), lowest + (1 << 8 * sizeof(Part)) - 1);
}

}  // namespace kstudy::detail

// clang-format off
#define KSTUDY_DETAIL_DOT(name, Word, Packed, Part, Bytes, Byte, first)       \
  template <class = void> __device__ Word name(Word a, Word b, Word sum) {    \
    return kstudy::detail::dot<Part, Byte>(a, b, sum, first);                 \
  }                                                                           \
  template <class = void> __device__ Word name(Packed a, Bytes b, Word sum) { \
    Word words[2];                                                            \
    __builtin_memcpy(words, &a, 4);                                           \
    __builtin_memcpy(words + 1, &b, 4);                                       \
    return name(words[0], words[1], sum);                                     \
  }
KSTUDY_DETAIL_DOT(__dp4a, int, char4, signed char, char4, signed char, 0)
KSTUDY_DETAIL_DOT(__dp4a, unsigned, uchar4, unsigned char, uchar4, unsigned char, 0)
KSTUDY_DETAIL_DOT(__dp2a_lo, int, short2, short, char4, signed char, 0)
KSTUDY_DETAIL_DOT(__dp2a_lo, unsigned, ushort2, unsigned short, uchar4, unsigned char, 0)
KSTUDY_DETAIL_DOT(__dp2a_hi, int, short2, short, char4, signed char, 2)
KSTUDY_DETAIL_DOT(__dp2a_hi, unsigned, ushort2, unsigned short, uchar4, unsigned char, 2)
#undef KSTUDY_DETAIL_DOT

// `result` is one part of the word, from the parts x and y.
// NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types
#define KSTUDY_DETAIL_PARTS(name, Type, result)                                  \
  template <class Part = Type> __device__ unsigned name(unsigned a, unsigned b) { \
    return kstudy::detail::each_part<Part>(a, b, [](int x, int y) { return result; }); \
  }
#define KSTUDY_DETAIL_PACKED(name, sign, result)       \
  KSTUDY_DETAIL_PARTS(name##2, sign short, result) \
  KSTUDY_DETAIL_PARTS(name##4, sign char, result)
#define KSTUDY_DETAIL_EITHER_SIGN(name, result)   \
  KSTUDY_DETAIL_PACKED(name##s, signed, result) \
  KSTUDY_DETAIL_PACKED(name##u, unsigned, result)
#define KSTUDY_DETAIL_COMPARISONS(name, yes)                 \
  KSTUDY_DETAIL_PACKED(name##eq, unsigned, (yes) * (x == y)) \
  KSTUDY_DETAIL_PACKED(name##ne, unsigned, (yes) * (x != y)) \
  KSTUDY_DETAIL_EITHER_SIGN(name##lt, (yes) * (x < y))       \
  KSTUDY_DETAIL_EITHER_SIGN(name##le, (yes) * (x <= y))      \
  KSTUDY_DETAIL_EITHER_SIGN(name##gt, (yes) * (x > y))       \
  KSTUDY_DETAIL_EITHER_SIGN(name##ge, (yes) * (x >= y))
// NOLINTEND(bugprone-macro-parentheses)
KSTUDY_DETAIL_PACKED(__vadd, unsigned, x + y)
KSTUDY_DETAIL_PACKED(__vsub, unsigned, x - y)
KSTUDY_DETAIL_PACKED(__vaddss, signed, kstudy::detail::saturate<Part>(x + y))
KSTUDY_DETAIL_PACKED(__vaddus, unsigned, kstudy::detail::saturate<Part>(x + y))
KSTUDY_DETAIL_PACKED(__vsubss, signed, kstudy::detail::saturate<Part>(x - y))
KSTUDY_DETAIL_PACKED(__vsubus, unsigned, kstudy::detail::saturate<Part>(x - y))
KSTUDY_DETAIL_PACKED(__vhaddu, unsigned, (x + y) / 2)
KSTUDY_DETAIL_EITHER_SIGN(__vavg, (x + y + (x + y < 0 ? -1 : 1)) / 2)
KSTUDY_DETAIL_COMPARISONS(__vcmp, -1)
KSTUDY_DETAIL_COMPARISONS(__vset, 1)
KSTUDY_DETAIL_EITHER_SIGN(__vmin, min(x, y))
KSTUDY_DETAIL_EITHER_SIGN(__vmax, max(x, y))
KSTUDY_DETAIL_EITHER_SIGN(__vabsdiff, abs(x - y))
#undef KSTUDY_DETAIL_COMPARISONS
#undef KSTUDY_DETAIL_EITHER_SIGN
#undef KSTUDY_DETAIL_PACKED
#undef KSTUDY_DETAIL_PARTS

#define KSTUDY_DETAIL_FROM_THOSE(n, dot)                                                          \
  template <class = void> __device__ unsigned __vneg##n(unsigned a) { return __vsub##n(0, a); }    \
  template <class = void> __device__ unsigned __vabs##n(unsigned a) { return __vabsdiffs##n(a, 0); } \
  template <class = void> __device__ unsigned __vnegss##n(unsigned a) { return __vsubss##n(0, a); } \
  template <class = void> __device__ unsigned __vabsss##n(unsigned a) {                            \
    return __vmaxs##n(a, __vnegss##n(a));                                                          \
  }                                                                                                \
  template <class = void> __device__ unsigned __vsadu##n(unsigned a, unsigned b) {                 \
    return dot(__vabsdiffu##n(a, b), 0x01010101U, 0U);                                             \
  }                                                                                                \
  template <class = void> __device__ unsigned __vsads##n(unsigned a, unsigned b) {                 \
    return dot(__vabsdiffs##n(a, b), 0x01010101U, 0U);                                             \
  }
KSTUDY_DETAIL_FROM_THOSE(2, __dp2a_lo)
KSTUDY_DETAIL_FROM_THOSE(4, __dp4a)
#undef KSTUDY_DETAIL_FROM_THOSE
// clang-format on
