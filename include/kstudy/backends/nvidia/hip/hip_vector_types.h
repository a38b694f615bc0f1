// HIP's vector types have element-wise arithmetic; CUDA's are bare structs. The operators are
// templates, so that a kernel's own overload wins without a clash.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

namespace kstudy::detail {

template <class T, class... Listed>
inline constexpr bool is_listed = (std::is_same_v<T, Listed> || ...);

template <class V>
concept vector_type =
    is_listed<V, char2, char3, char4, uchar2, uchar3, uchar4, short2, short3, short4, ushort2,
              ushort3, ushort4, int2, int3, int4, uint2, uint3, uint4, long2, ulong2, longlong2,
              ulonglong2, float2, float3, float4, double2, double3>;

template <class V>
using Component = decltype(V::x);

template <class V, class Combine>
__host__ __device__ __forceinline__ V each_component(V a, V b, Combine combine) {
  a.x = combine(a.x, b.x);
  a.y = combine(a.y, b.y);
  if constexpr (requires { a.z; }) a.z = combine(a.z, b.z);
  if constexpr (requires { a.w; }) a.w = combine(a.w, b.w);
  return a;
}

template <class V>
__host__ __device__ __forceinline__ V broadcast(Component<V> value) {
  return each_component(V{}, V{}, [=](Component<V>, Component<V>) { return value; });
}

}  // namespace kstudy::detail

#define KSTUDY_DETAIL_VECTOR_OPERATOR(op, assign)                                             \
  template <kstudy::detail::vector_type V>                                                    \
  __host__ __device__ __forceinline__ V operator op(V a, V b) {                               \
    using Part = kstudy::detail::Component<V>;                                                \
    return kstudy::detail::each_component(a, b, [](Part x, Part y) { return Part(x op y); }); \
  }                                                                                           \
  template <kstudy::detail::vector_type V>                                                    \
  __host__ __device__ __forceinline__ V operator op(V a, kstudy::detail::Component<V> b) {    \
    return a op kstudy::detail::broadcast<V>(b);                                              \
  }                                                                                           \
  template <kstudy::detail::vector_type V>                                                    \
  __host__ __device__ __forceinline__ V operator op(kstudy::detail::Component<V> a, V b) {    \
    return kstudy::detail::broadcast<V>(a) op b;                                              \
  }                                                                                           \
  template <kstudy::detail::vector_type V, class Other>                                       \
  __host__ __device__ __forceinline__ V& operator assign(V & a, Other b) {                    \
    return a = a op b;                                                                        \
  }
KSTUDY_DETAIL_VECTOR_OPERATOR(+, +=)
KSTUDY_DETAIL_VECTOR_OPERATOR(-, -=)
KSTUDY_DETAIL_VECTOR_OPERATOR(*, *=)
KSTUDY_DETAIL_VECTOR_OPERATOR(/, /=)
#undef KSTUDY_DETAIL_VECTOR_OPERATOR
