// A 16-bit floating-point type, its pair, and their functions under CUDA's names. Each operation
// rounds once, as a GPU's does. Included once for each type, with these defined:
//
//   KSTUDY_ONE     the type's name, such as __half
//   KSTUDY_WORD    what stands for it in the names of functions, such as half
//   KSTUDY_FORMAT  a struct whose encode and decode go between numbers and the type's bits

#include <kstudy/backends/traits.h>

#define KSTUDY_PASTE_NOW(a, b, c) a##b##c
#define KSTUDY_PASTE(a, b, c) KSTUDY_PASTE_NOW(a, b, c)
#define KSTUDY_NAME(before, after) KSTUDY_PASTE(before, KSTUDY_WORD, after)
#define KSTUDY_PAIR KSTUDY_PASTE(KSTUDY_ONE, 2, )
#define KSTUDY_ONE_RAW KSTUDY_PASTE(KSTUDY_ONE, _raw, )
#define KSTUDY_PAIR_RAW KSTUDY_PASTE(KSTUDY_ONE, 2_raw, )
#define KSTUDY_BOTH __host__ __device__ inline

struct KSTUDY_ONE_RAW {
  unsigned short x;
};

struct alignas(4) KSTUDY_PAIR_RAW {
  unsigned short x, y;
};

struct KSTUDY_ONE {
  unsigned short __x;

  KSTUDY_ONE() = default;
  KSTUDY_BOTH constexpr KSTUDY_ONE(KSTUDY_ONE_RAW raw) : __x(raw.x) {}
  KSTUDY_BOTH KSTUDY_ONE(float value) : __x(KSTUDY_FORMAT::encode(value)) {}
  template <class Number, kstudy::detail::Where<kstudy::detail::is_number<Number>> = 0>
  KSTUDY_BOTH KSTUDY_ONE(Number value) : __x(KSTUDY_FORMAT::encode(static_cast<double>(value))) {}

  KSTUDY_BOTH operator float() const { return KSTUDY_FORMAT::decode(__x); }
  KSTUDY_BOTH operator float() const volatile { return KSTUDY_FORMAT::decode(__x); }
  KSTUDY_BOTH constexpr operator KSTUDY_ONE_RAW() const { return {__x}; }

  // Templates, so that the type stays trivially copyable.
  template <class = void>
  KSTUDY_BOTH KSTUDY_ONE(const volatile KSTUDY_ONE& other) : __x(other.__x) {}
  template <class = void>
  KSTUDY_BOTH void operator=(KSTUDY_ONE other) volatile {
    __x = other.__x;
  }
};

struct alignas(4) KSTUDY_PAIR {
  KSTUDY_ONE x, y;

  KSTUDY_PAIR() = default;
  KSTUDY_BOTH constexpr KSTUDY_PAIR(KSTUDY_ONE low, KSTUDY_ONE high) : x(low), y(high) {}
  KSTUDY_BOTH constexpr KSTUDY_PAIR(KSTUDY_PAIR_RAW raw)
      : x(KSTUDY_ONE_RAW{raw.x}), y(KSTUDY_ONE_RAW{raw.y}) {}
  KSTUDY_BOTH constexpr operator KSTUDY_PAIR_RAW() const { return {x.__x, y.__x}; }
};

// clang-format off
KSTUDY_BOTH float KSTUDY_NAME(__, 2float)(KSTUDY_ONE a) { return a; }
KSTUDY_BOTH KSTUDY_ONE KSTUDY_NAME(__float2, )(float a) { return a; }
KSTUDY_BOTH KSTUDY_ONE KSTUDY_NAME(__float2, _rn)(float a) { return a; }
KSTUDY_BOTH KSTUDY_ONE KSTUDY_NAME(__double2, )(double a) { return a; }
KSTUDY_BOTH unsigned short KSTUDY_NAME(__, _as_ushort)(KSTUDY_ONE a) { return a.__x; }
KSTUDY_BOTH short KSTUDY_NAME(__, _as_short)(KSTUDY_ONE a) { return a.__x; }
KSTUDY_BOTH KSTUDY_ONE KSTUDY_NAME(__ushort_as_, )(unsigned short bits) { return KSTUDY_ONE_RAW{bits}; }
KSTUDY_BOTH KSTUDY_ONE KSTUDY_NAME(__short_as_, )(short bits) { return KSTUDY_NAME(__ushort_as_, )(bits); }

KSTUDY_BOTH KSTUDY_PAIR KSTUDY_NAME(make_, 2)(KSTUDY_ONE x, KSTUDY_ONE y) { return {x, y}; }
KSTUDY_BOTH KSTUDY_PAIR KSTUDY_NAME(__halves2, 2)(KSTUDY_ONE x, KSTUDY_ONE y) { return {x, y}; }
KSTUDY_BOTH KSTUDY_PAIR KSTUDY_NAME(KSTUDY_NAME(__, 2), 2)(KSTUDY_ONE a) { return {a, a}; }
KSTUDY_BOTH KSTUDY_PAIR KSTUDY_NAME(__float2, 2_rn)(float a) { return {a, a}; }
KSTUDY_BOTH KSTUDY_PAIR KSTUDY_NAME(__floats2, 2_rn)(float x, float y) { return {x, y}; }
KSTUDY_BOTH KSTUDY_PAIR KSTUDY_NAME(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
KSTUDY_BOTH float2 KSTUDY_NAME(__, 22float2)(KSTUDY_PAIR a) { return make_float2(a.x, a.y); }
KSTUDY_BOTH KSTUDY_ONE KSTUDY_NAME(__low2, )(KSTUDY_PAIR a) { return a.x; }
KSTUDY_BOTH KSTUDY_ONE KSTUDY_NAME(__high2, )(KSTUDY_PAIR a) { return a.y; }
KSTUDY_BOTH float __low2float(KSTUDY_PAIR a) { return a.x; }
KSTUDY_BOTH float __high2float(KSTUDY_PAIR a) { return a.y; }
KSTUDY_BOTH KSTUDY_PAIR KSTUDY_NAME(__low2, 2)(KSTUDY_PAIR a) { return {a.x, a.x}; }
KSTUDY_BOTH KSTUDY_PAIR KSTUDY_NAME(__high2, 2)(KSTUDY_PAIR a) { return {a.y, a.y}; }
KSTUDY_BOTH KSTUDY_PAIR KSTUDY_NAME(__lows2, 2)(KSTUDY_PAIR a, KSTUDY_PAIR b) { return {a.x, b.x}; }
KSTUDY_BOTH KSTUDY_PAIR KSTUDY_NAME(__highs2, 2)(KSTUDY_PAIR a, KSTUDY_PAIR b) { return {a.y, b.y}; }
KSTUDY_BOTH KSTUDY_PAIR __lowhigh2highlow(KSTUDY_PAIR a) { return {a.y, a.x}; }

// Each of these defines `one` from an expression in a, b and c, and `pair` on each half.
#define KSTUDY_UNARY(one, pair, ...)                                  \
  KSTUDY_BOTH KSTUDY_ONE one(KSTUDY_ONE a) { return __VA_ARGS__; }    \
  KSTUDY_BOTH KSTUDY_PAIR pair(KSTUDY_PAIR a) { return {one(a.x), one(a.y)}; }
#define KSTUDY_BINARY(one, pair, ...)                                            \
  KSTUDY_BOTH KSTUDY_ONE one(KSTUDY_ONE a, KSTUDY_ONE b) { return __VA_ARGS__; } \
  KSTUDY_BOTH KSTUDY_PAIR pair(KSTUDY_PAIR a, KSTUDY_PAIR b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define KSTUDY_TERNARY(one, pair, ...)                                                         \
  KSTUDY_BOTH KSTUDY_ONE one(KSTUDY_ONE a, KSTUDY_ONE b, KSTUDY_ONE c) { return __VA_ARGS__; } \
  KSTUDY_BOTH KSTUDY_PAIR pair(KSTUDY_PAIR a, KSTUDY_PAIR b, KSTUDY_PAIR c) {                  \
    return {one(a.x, b.x, c.x), one(a.y, b.y, c.y)};                                           \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define KSTUDY_ARITHMETIC(op, one, pair)                                                        \
  KSTUDY_BINARY(operator op, operator op, float(a) op float(b))                                 \
  KSTUDY_BOTH KSTUDY_ONE& operator op##=(KSTUDY_ONE& a, KSTUDY_ONE b) { return a = a op b; }    \
  KSTUDY_BOTH KSTUDY_PAIR& operator op##=(KSTUDY_PAIR& a, KSTUDY_PAIR b) { return a = a op b; } \
  KSTUDY_BINARY(one, pair, a op b)                                                              \
  KSTUDY_BINARY(one##_rn, pair##_rn, a op b)                                                    \
  KSTUDY_BINARY(one##_sat, pair##_sat, fminf(fmaxf(a op b, 0), 1))

#define KSTUDY_TEST(name, ...)                                                    \
  KSTUDY_BOTH bool __h##name(KSTUDY_ONE a, KSTUDY_ONE b) { return __VA_ARGS__; }  \
  KSTUDY_BOTH KSTUDY_PAIR __h##name##2(KSTUDY_PAIR a, KSTUDY_PAIR b) {            \
    return {float(__h##name(a.x, b.x)), float(__h##name(a.y, b.y))};              \
  }                                                                               \
  KSTUDY_BOTH unsigned __h##name##2_mask(KSTUDY_PAIR a, KSTUDY_PAIR b) {          \
    return 0xffffU * __h##name(a.x, b.x) | 0xffff0000U * __h##name(a.y, b.y);     \
  }                                                                               \
  KSTUDY_BOTH bool __hb##name##2(KSTUDY_PAIR a, KSTUDY_PAIR b) { return __h##name##2_mask(a, b) == ~0U; }

// A NaN fails every named comparison, and passes every one whose name ends in `u`.
#define KSTUDY_COMPARISON(op, name)                                                        \
  KSTUDY_BOTH bool operator op(KSTUDY_ONE a, KSTUDY_ONE b) { return float(a) op float(b); } \
  KSTUDY_TEST(name, int(a op b) & !__builtin_isunordered(float(a), float(b)))              \
  KSTUDY_TEST(name##u, int(a op b) | __builtin_isunordered(float(a), float(b)))            \
  KSTUDY_BOTH bool operator op(KSTUDY_PAIR a, KSTUDY_PAIR b) { return int(a.x op b.x) & int(a.y op b.y); }
// NOLINTEND(bugprone-macro-parentheses)

KSTUDY_ARITHMETIC(+, __hadd, __hadd2)
KSTUDY_ARITHMETIC(-, __hsub, __hsub2)
KSTUDY_ARITHMETIC(*, __hmul, __hmul2)
KSTUDY_ARITHMETIC(/, __hdiv, __h2div)
KSTUDY_COMPARISON(==, eq) KSTUDY_COMPARISON(<, lt) KSTUDY_COMPARISON(<=, le)
KSTUDY_COMPARISON(!=, ne) KSTUDY_COMPARISON(>, gt) KSTUDY_COMPARISON(>=, ge)

KSTUDY_BOTH KSTUDY_ONE& operator++(KSTUDY_ONE& a) { return a += 1.0F; }
KSTUDY_BOTH KSTUDY_ONE& operator--(KSTUDY_ONE& a) { return a -= 1.0F; }
KSTUDY_BOTH KSTUDY_ONE operator++(KSTUDY_ONE& a, int) { const KSTUDY_ONE old = a; ++a; return old; }
KSTUDY_BOTH KSTUDY_ONE operator--(KSTUDY_ONE& a, int) { const KSTUDY_ONE old = a; --a; return old; }

KSTUDY_BOTH bool __hisnan(KSTUDY_ONE a) { return a != a; }  // NOLINT(misc-redundant-expression)
KSTUDY_BOTH KSTUDY_PAIR __hisnan2(KSTUDY_PAIR a) { return __hneu2(a, a); }
KSTUDY_BOTH int __hisinf(KSTUDY_ONE a) { return (float(a) == INFINITY) - (float(a) == -INFINITY); }

KSTUDY_UNARY(operator+, operator+, a)
KSTUDY_UNARY(operator-, operator-, KSTUDY_NAME(__ushort_as_, )(a.__x ^ 0x8000))
KSTUDY_UNARY(__hneg, __hneg2, -a)
KSTUDY_UNARY(__habs, __habs2, KSTUDY_NAME(__ushort_as_, )(a.__x & 0x7fff))
KSTUDY_BINARY(__hmin, __hmin2, fminf(a, b))
KSTUDY_BINARY(__hmax, __hmax2, fmaxf(a, b))
KSTUDY_BINARY(__hmin_nan, __hmin2_nan, __builtin_isunordered(float(a), float(b)) ? NAN : fminf(a, b))
KSTUDY_BINARY(__hmax_nan, __hmax2_nan, __builtin_isunordered(float(a), float(b)) ? NAN : fmaxf(a, b))
// The product is exact. An addend too small for a double's sum must still decide a tie.
KSTUDY_BOTH double kstudy_fused(KSTUDY_ONE a, KSTUDY_ONE b, KSTUDY_ONE c) {
  const double product = double(a) * double(b), nudge = fabs(product) * 0x1p-40;
  const bool is_tiny = double(c) != 0 && fabs(double(c)) < nudge && nudge < INFINITY;
  return product + (is_tiny ? copysign(nudge, double(c)) : double(c));
}
KSTUDY_TERNARY(__hfma, __hfma2, kstudy_fused(a, b, c))
KSTUDY_TERNARY(__hfma_sat, __hfma2_sat, fminf(fmaxf(__hfma(a, b, c), 0), 1))
KSTUDY_TERNARY(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(a, b, c), KSTUDY_ONE(0.0F)))

#define KSTUDY_MATH(name) KSTUDY_UNARY(h##name, h2##name, name##f(a))
KSTUDY_MATH(sqrt) KSTUDY_MATH(sin) KSTUDY_MATH(cos) KSTUDY_MATH(tanh)
KSTUDY_MATH(exp) KSTUDY_MATH(exp2) KSTUDY_MATH(exp10) KSTUDY_MATH(log) KSTUDY_MATH(log2)
KSTUDY_MATH(log10) KSTUDY_MATH(floor) KSTUDY_MATH(ceil) KSTUDY_MATH(trunc) KSTUDY_MATH(rint)
KSTUDY_UNARY(hrsqrt, h2rsqrt, 1 / sqrtf(a))
KSTUDY_UNARY(hrcp, h2rcp, 1 / float(a))
// clang-format on

#undef KSTUDY_MATH
#undef KSTUDY_COMPARISON
#undef KSTUDY_TEST
#undef KSTUDY_ARITHMETIC
#undef KSTUDY_TERNARY
#undef KSTUDY_BINARY
#undef KSTUDY_UNARY
#undef KSTUDY_BOTH
#undef KSTUDY_ONE
#undef KSTUDY_WORD
#undef KSTUDY_FORMAT
