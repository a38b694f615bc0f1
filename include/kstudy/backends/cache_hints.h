// CUDA's loads and stores with cache hints, for the back ends whose toolchain lacks them. What
// matters to a program's meaning is whether an access goes past the cache that is private to a
// multiprocessor, since only then can blocks poll a word. Such an access is volatile here.
#pragma once

#include <kstudy/backends/traits.h>

#include <utility>

namespace kstudy::detail {

// A struct cannot be copied as volatile, so it moves as the widest words that its alignment allows.
using Quad = unsigned __attribute__((vector_size(16)));

template <class T>
using VolatileWord = std::conditional_t<alignof(T) >= 16, Quad, Bits<char[alignof(T)]>>;

template <class T>
using WordsOf = std::make_index_sequence<sizeof(T) / sizeof(VolatileWord<T>)>;

template <class T, std::size_t... Index>
__device__ T load_volatile(const T* address, std::index_sequence<Index...>) {
  using Word = VolatileWord<T>;
  const Word words[] = {reinterpret_cast<const volatile Word*>(address)[Index]...};
  T value;
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

template <class T, std::size_t... Index>
__device__ void store_volatile(T* address, T value, std::index_sequence<Index...>) {
  using Word = VolatileWord<T>;
  Word words[sizeof...(Index)];
  __builtin_memcpy(words, &value, sizeof(T));
  const auto store = [](volatile Word* to, Word word) { *to = word; };
  (store(reinterpret_cast<Word*>(address) + Index, words[Index]), ...);
}

}  // namespace kstudy::detail

// HIP declares some for __half in the unnamed namespace, where they would hide global ones.
namespace {

#define KSTUDY_DETAIL_LOAD(name, ...)   \
  template <class T>                    \
  __device__ T name(const T* address) { \
    return __VA_ARGS__;                 \
  }
#define KSTUDY_DETAIL_STORE(name, ...)                               \
  template <class T>                                                 \
  __device__ void name(T* address, kstudy::detail::Plain<T> value) { \
    __VA_ARGS__;                                                     \
  }
KSTUDY_DETAIL_LOAD(__ldg, *address)
KSTUDY_DETAIL_LOAD(__ldca, *address)
KSTUDY_DETAIL_LOAD(__ldcs, *address)
KSTUDY_DETAIL_LOAD(__ldlu, *address)
KSTUDY_DETAIL_LOAD(__ldcg, kstudy::detail::load_volatile(address, kstudy::detail::WordsOf<T>()))
KSTUDY_DETAIL_LOAD(__ldcv, __ldcg(address))
KSTUDY_DETAIL_STORE(__stwb, *address = value)
KSTUDY_DETAIL_STORE(__stcs, *address = value)
KSTUDY_DETAIL_STORE(__stcg,
                    kstudy::detail::store_volatile(address, value, kstudy::detail::WordsOf<T>()))
KSTUDY_DETAIL_STORE(__stwt, __stcg(address, value))
#undef KSTUDY_DETAIL_LOAD
#undef KSTUDY_DETAIL_STORE

}  // namespace
