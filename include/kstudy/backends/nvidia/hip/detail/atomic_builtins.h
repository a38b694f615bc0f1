// The `__atomic` built-ins of GCC and Clang, which nvcc has for the host alone: CUDA's atomics,
// between the fences that the order asks for.
#pragma once

#include <kstudy/backends/any_atomics.h>

#ifdef __CUDA_ARCH__

namespace kstudy::detail {

// The host's library uses these names too. nvcc parses its calls in this pass, and drops them.
template <class Access>
__host__ __device__ __forceinline__ auto in_order(int order, Access access) {
  if (order >= __ATOMIC_RELEASE) __threadfence();
  const auto result = access();
  if (order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE) __threadfence();
  return result;
}

template <class T>
__host__ __device__ __forceinline__ T load(const volatile T* address, int order) {
  return in_order(order, [=] { return *address; });
}

template <class T, class Value>
__host__ __device__ __forceinline__ void store(volatile T* address, Value value, int order) {
  in_order(order, [=] { return *address = value, 0; });
}

template <class T, class Value>
__host__ __device__ __forceinline__ bool compare_exchange(volatile T* address, T* expected,
                                                          Value value, bool, int order, int) {
  const T wanted = *expected;
  *expected = in_order(order, [=] { return atomicCAS(const_cast<T*>(address), wanted, value); });
  return *expected == wanted;
}

#define KSTUDY_DETAIL_FETCH(name, call)                                                     \
  template <class T, class Value>                                                           \
  __host__ __device__ __forceinline__ T name(volatile T* address, Value value, int order) { \
    using Number = std::conditional_t<std::is_pointer_v<T>, unsigned long long, T>;         \
    return (T)in_order(order, [=] { return call((Number*)address, (Number)value); });       \
  }
KSTUDY_DETAIL_FETCH(exchange, atomicExch)
KSTUDY_DETAIL_FETCH(fetch_add, atomicAdd)
KSTUDY_DETAIL_FETCH(fetch_sub, atomicSub)
KSTUDY_DETAIL_FETCH(fetch_and, atomicAnd)
KSTUDY_DETAIL_FETCH(fetch_or, atomicOr)
KSTUDY_DETAIL_FETCH(fetch_xor, atomicXor)
#undef KSTUDY_DETAIL_FETCH

__host__ __device__ __forceinline__ void thread_fence(int order) {
  if (order != __ATOMIC_RELAXED) __threadfence();
}

}  // namespace kstudy::detail

#define __atomic_load_n ::kstudy::detail::load
#define __atomic_store_n ::kstudy::detail::store
#define __atomic_exchange_n ::kstudy::detail::exchange
#define __atomic_compare_exchange_n ::kstudy::detail::compare_exchange
#define __atomic_fetch_add ::kstudy::detail::fetch_add
#define __atomic_fetch_sub ::kstudy::detail::fetch_sub
#define __atomic_fetch_and ::kstudy::detail::fetch_and
#define __atomic_fetch_or ::kstudy::detail::fetch_or
#define __atomic_fetch_xor ::kstudy::detail::fetch_xor
#define __atomic_thread_fence ::kstudy::detail::thread_fence

#endif  // __CUDA_ARCH__
