// min and max for numbers of two types, and for __half where the toolchain lacks it.
#pragma once

#include <hip/hip_fp16.h>
#include <kstudy/backends/traits.h>

namespace kstudy::detail {
template <class A, class B>
using Mixed =
    std::enable_if_t<std::is_arithmetic_v<A> && std::is_arithmetic_v<B> && !std::is_same_v<A, B>,
                     std::common_type<A, B>>;
}  // namespace kstudy::detail

// As with fmin, a NaN loses.
#define KSTUDY_DETAIL_EXTREME(name, beats)                                          \
  template <class A, class B, class T = typename kstudy::detail::Mixed<A, B>::type> \
  __host__ __device__ constexpr T name(A a, B b) {                                  \
    return T(b) beats T(a) || a != a ? T(b) : T(a);                                 \
  }                                                                                 \
  template <class = void>                                                           \
  __device__ __half __h##name(__half a, __half b) {                                 \
    return __float2half(f##name##f(__half2float(a), __half2float(b)));              \
  }                                                                                 \
  template <class = void>                                                           \
  __device__ __half2 __h##name##2(__half2 a, __half2 b) {                           \
    return __halves2half2(__h##name(__low2half(a), __low2half(b)),                  \
                          __h##name(__high2half(a), __high2half(b)));               \
  }
KSTUDY_DETAIL_EXTREME(min, <)
KSTUDY_DETAIL_EXTREME(max, >)
#undef KSTUDY_DETAIL_EXTREME
