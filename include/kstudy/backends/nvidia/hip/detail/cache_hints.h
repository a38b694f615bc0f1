// Loads and stores with cache hints for the types that CUDA has no overload for, such as
// kstudy::Complex. They move as the widest words that their alignment allows.
#pragma once

#include <kstudy/backends/traits.h>

namespace kstudy::detail {
template <class T>
using WidestWord = std::conditional_t<alignof(T) >= 16, uint4, Bits<char[alignof(T)]>>;
}  // namespace kstudy::detail

#define KSTUDY_DETAIL_LOAD(name)                                     \
  template <class T>                                                 \
  __device__ __forceinline__ T name(const T* address) {              \
    using Word = kstudy::detail::WidestWord<T>;                      \
    Word words[sizeof(T) / sizeof(Word)];                            \
    const Word* from = reinterpret_cast<const Word*>(address);       \
    _Pragma("unroll") for (Word & word : words) word = name(from++); \
    T value;                                                         \
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));  \
    return value;                                                    \
  }
#define KSTUDY_DETAIL_STORE(name)                                                    \
  template <class T>                                                                 \
  __device__ __forceinline__ void name(T* address, kstudy::detail::Plain<T> value) { \
    using Word = kstudy::detail::WidestWord<T>;                                      \
    Word words[sizeof(T) / sizeof(Word)];                                            \
    __builtin_memcpy(words, &value, sizeof(T));                                      \
    Word* to = reinterpret_cast<Word*>(address);                                     \
    _Pragma("unroll") for (const Word& word : words) name(to++, word);               \
  }
KSTUDY_DETAIL_LOAD(__ldg)
KSTUDY_DETAIL_LOAD(__ldca)
KSTUDY_DETAIL_LOAD(__ldcg)
KSTUDY_DETAIL_LOAD(__ldcs)
KSTUDY_DETAIL_LOAD(__ldlu)
KSTUDY_DETAIL_LOAD(__ldcv)
KSTUDY_DETAIL_STORE(__stwb)
KSTUDY_DETAIL_STORE(__stcg)
KSTUDY_DETAIL_STORE(__stcs)
KSTUDY_DETAIL_STORE(__stwt)
#undef KSTUDY_DETAIL_LOAD
#undef KSTUDY_DETAIL_STORE
