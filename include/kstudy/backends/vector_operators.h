// HIP's element-wise arithmetic for vector types that are bare structs, as CUDA's are. The
// operators are templates, so that a program's own overload wins without a clash.
#pragma once

#include <kstudy/backends/traits.h>
#include <vector_types.h>

namespace kstudy::detail {

template <class V>
inline constexpr int components = 0;

// clang-format off
#define KSTUDY_DETAIL_COMPONENTS(name)                      \
  template <> inline constexpr int components<name##1> = 1; \
  template <> inline constexpr int components<name##2> = 2; \
  template <> inline constexpr int components<name##3> = 3; \
  template <> inline constexpr int components<name##4> = 4;
KSTUDY_DETAIL_COMPONENTS(char)     KSTUDY_DETAIL_COMPONENTS(uchar)
KSTUDY_DETAIL_COMPONENTS(short)    KSTUDY_DETAIL_COMPONENTS(ushort)
KSTUDY_DETAIL_COMPONENTS(int)      KSTUDY_DETAIL_COMPONENTS(uint)
KSTUDY_DETAIL_COMPONENTS(long)     KSTUDY_DETAIL_COMPONENTS(ulong)
KSTUDY_DETAIL_COMPONENTS(longlong) KSTUDY_DETAIL_COMPONENTS(ulonglong)
KSTUDY_DETAIL_COMPONENTS(float)    KSTUDY_DETAIL_COMPONENTS(double)
#undef KSTUDY_DETAIL_COMPONENTS
    // clang-format on

    template <class V>
    using IfVector = Where < components<V> != 0 > ;

template <class V>
using Component = decltype(V::x);

template <class V>
__host__ __device__ constexpr V broadcast(Component<V> value) {
  V result{};
  result.x = value;
  if constexpr (components<V> > 1) result.y = value;
  if constexpr (components<V> > 2) result.z = value;
  if constexpr (components<V> > 3) result.w = value;
  return result;
}

}  // namespace kstudy::detail

// Operands are taken by value, so that memory sees one whole load or store.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define KSTUDY_DETAIL_OPERATOR(op)                                                         \
  template <class V, kstudy::detail::IfVector<V> = 0>                                      \
  __host__ __device__ constexpr V operator op(V a, V b) {                                  \
    a.x = a.x op b.x;                                                                      \
    if constexpr (kstudy::detail::components<V> > 1) a.y = a.y op b.y;                     \
    if constexpr (kstudy::detail::components<V> > 2) a.z = a.z op b.z;                     \
    if constexpr (kstudy::detail::components<V> > 3) a.w = a.w op b.w;                     \
    return a;                                                                              \
  }                                                                                        \
  template <class V, kstudy::detail::IfVector<V> = 0>                                      \
  __host__ __device__ constexpr V operator op(V a, kstudy::detail::Component<V> b) {       \
    return a op kstudy::detail::broadcast<V>(b);                                           \
  }                                                                                        \
  template <class V, kstudy::detail::IfVector<V> = 0>                                      \
  __host__ __device__ constexpr V operator op(kstudy::detail::Component<V> a, V b) {       \
    return kstudy::detail::broadcast<V>(a) op b;                                           \
  }                                                                                        \
  template <class V, kstudy::detail::IfVector<V> = 0>                                      \
  __host__ __device__ constexpr V& operator op##=(V & a, kstudy::detail::Plain<V> b) {     \
    return a = a op b;                                                                     \
  }                                                                                        \
  template <class V, kstudy::detail::IfVector<V> = 0>                                      \
  __host__ __device__ constexpr V& operator op##=(V & a, kstudy::detail::Component<V> b) { \
    return a = a op b;                                                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)
KSTUDY_DETAIL_OPERATOR(+)
KSTUDY_DETAIL_OPERATOR(-)
KSTUDY_DETAIL_OPERATOR(*)
KSTUDY_DETAIL_OPERATOR(/)
KSTUDY_DETAIL_OPERATOR(%)
KSTUDY_DETAIL_OPERATOR(&)
KSTUDY_DETAIL_OPERATOR(|)
KSTUDY_DETAIL_OPERATOR(^)
#undef KSTUDY_DETAIL_OPERATOR

template <class V, kstudy::detail::IfVector<V> = 0>
__host__ __device__ constexpr V operator-(V a) {
  return a * static_cast<kstudy::detail::Component<V>>(-1);
}

template <class V, kstudy::detail::IfVector<V> = 0>
__host__ __device__ constexpr bool operator==(V a, V b) {
  bool equal = a.x == b.x;
  if constexpr (kstudy::detail::components<V> > 1) equal &= a.y == b.y;
  if constexpr (kstudy::detail::components<V> > 2) equal &= a.z == b.z;
  if constexpr (kstudy::detail::components<V> > 3) equal &= a.w == b.w;
  return equal;
}

template <class V, kstudy::detail::IfVector<V> = 0>
__host__ __device__ constexpr bool operator!=(V a, V b) {
  return !(a == b);
}
