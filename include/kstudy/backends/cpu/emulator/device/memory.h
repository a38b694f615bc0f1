// Loads and stores with cache hints, and the questions that a pointer answers.
#pragma once

#include <emulator/primitives.h>
#include <emulator/qualifiers.h>
#include <kstudy/backends/traits.h>

#include <utility>

namespace kstudy::emulator {

// A struct cannot be copied as volatile, so it moves as the widest words that its alignment allows.
using Quad = unsigned __attribute__((vector_size(16)));
template <class T>
using VolatileWord = std::conditional_t<alignof(T) >= 16, Quad, detail::Bits<char[alignof(T)]>>;

template <class T, std::size_t... Index>
__device__ T load_past_cache(const T* address, std::index_sequence<Index...>) {
  using Word = VolatileWord<T>;
  const Word words[] = {reinterpret_cast<const volatile Word*>(address)[Index]...};
  return __builtin_bit_cast(T, words);
}

template <class T, std::size_t... Index>
__device__ void store_past_cache(T* address, T value, std::index_sequence<Index...>) {
  using Word = VolatileWord<T>;
  ((reinterpret_cast<volatile Word*>(address)[Index] = reinterpret_cast<Word*>(&value)[Index]),
   ...);
}

template <class T>
using WordsOf = std::make_index_sequence<sizeof(T) / sizeof(VolatileWord<T>)>;

}  // namespace kstudy::emulator

// The emulator has no caches. What matters is whether an access goes past the one that is private
// to a multiprocessor, since only then can blocks poll a word; such an access is volatile here.
#define KSTUDY_LOAD(name, ...)          \
  template <class T>                    \
  __device__ T name(const T* address) { \
    return __VA_ARGS__;                 \
  }
#define KSTUDY_STORE(name, ...)                                      \
  template <class T>                                                 \
  __device__ void name(T* address, kstudy::detail::Plain<T> value) { \
    __VA_ARGS__;                                                     \
  }
KSTUDY_LOAD(__ldg, *address)
KSTUDY_LOAD(__ldca, *address)
KSTUDY_LOAD(__ldcs, *address)
KSTUDY_LOAD(__ldlu, *address)
KSTUDY_LOAD(__ldcg, kstudy::emulator::load_past_cache(address, kstudy::emulator::WordsOf<T>()))
KSTUDY_LOAD(__ldcv, __ldcg(address))
KSTUDY_STORE(__stwb, *address = value)
KSTUDY_STORE(__stcs, *address = value)
KSTUDY_STORE(__stcg,
             kstudy::emulator::store_past_cache(address, value, kstudy::emulator::WordsOf<T>()))
KSTUDY_STORE(__stwt, __stcg(address, value))
#undef KSTUDY_LOAD
#undef KSTUDY_STORE

#define KSTUDY_SPACE(name, space)                                           \
  __device__ inline unsigned name(const void* address) {                    \
    return __kstudy_space(address) == kstudy::emulator::MemorySpace::space; \
  }
KSTUDY_SPACE(__isGlobal, global)
KSTUDY_SPACE(__isShared, shared)
KSTUDY_SPACE(__isLocal, local)
KSTUDY_SPACE(__isConstant, constant)
#undef KSTUDY_SPACE

// Inline assembly takes a shared address as its offset in the block's shared memory.
__device__ inline std::size_t __cvta_generic_to_shared(const void* address) {
  return (std::size_t)(const __attribute__((address_space(3))) void*)address;
}
__device__ inline void* __cvta_shared_to_generic(std::size_t offset) {
  return (void*)(__attribute__((address_space(3))) void*)offset;
}
__device__ inline std::size_t __cvta_generic_to_global(const void* address) {
  return reinterpret_cast<std::size_t>(address);
}
__device__ inline void* __cvta_global_to_generic(std::size_t address) {
  return reinterpret_cast<void*>(address);
}
