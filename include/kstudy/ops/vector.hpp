// Sixteen bytes, the widest access a thread has. Global memory is touched through aligned vectors,
// and by single elements only where a vector would cross a buffer's end.
#pragma once

#include <kstudy/ops/runtime.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace kstudy::ops::detail {

// Transposes and permutes only move bits, so their kernels see each type as the unsigned integer of
// its size.
template <std::size_t Size>
using Bits = std::conditional_t<
    Size == 1, std::uint8_t,
    std::conditional_t<
        Size == 2, std::uint16_t,
        std::conditional_t<Size == 4, std::uint32_t,
                           std::conditional_t<Size == 8, std::uint64_t, __uint128_t>>>>;

// Memory moves in sectors of 32 bytes. Writing one in two parts is slower than writing it whole.
template <class T>
inline constexpr unsigned sector_length = 32 / sizeof(T);

template <class T>
inline constexpr unsigned line_length = 128 / sizeof(T);  // of a cache line

template <class T>
struct alignas(16) Vector {
  // Small elements stay packed: a byte in a register of its own would take four times the room.
  using Word = Bits<(sizeof(T) < 4 ? 4 : sizeof(T))>;
  static constexpr unsigned length = 16 / sizeof(T);
  static constexpr unsigned word_count = 16 / sizeof(Word);
  static constexpr unsigned per_word = length / word_count;

  Word words[word_count];

  __device__ __forceinline__ T get(unsigned i) const {
    return static_cast<T>(words[i / per_word] >> (i % per_word * 8 * sizeof(T)));
  }

  // Element i must still be zero.
  __device__ __forceinline__ void set(unsigned i, T value) {
    words[i / per_word] |= static_cast<Word>(value) << (i % per_word * 8 * sizeof(T));
  }
};

// How many elements array[index] lies past a multiple of `length`, a power of two, in memory.
template <class T>
__host__ __device__ __forceinline__ unsigned misalignment(const T* array, std::ptrdiff_t index,
                                                          unsigned length) {
  return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(array) / sizeof(T) + index) &
         (length - 1);
}

// Whether every row of a matrix starts on a multiple of `length` elements.
template <class T>
bool rows_aligned(const T* matrix, std::size_t row_length, unsigned length) {
  return misalignment(matrix, 0, length) == 0 && row_length % length == 0;
}

template <class T>
__device__ __forceinline__ Vector<T> load(const T* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750
  // A miss brings its whole line into L2, where the next tile to the right finds what this one
  // leaves. On an H100 that is worth 1.5% on f32 8191x8193. Streaming loads (.cs) evict those bytes
  // too soon, and lose 11%.
  if constexpr (sizeof(T) >= 8) {
    // Given 32-bit words to join, nvcc waits for each load before it starts the next.
    ulonglong2 bits;
    asm volatile("ld.global.nc.L2::128B.v2.u64 {%0, %1}, [%2];"
                 : "=l"(bits.x), "=l"(bits.y)
                 : "l"(from));
    return __builtin_bit_cast(Vector<T>, bits);
  } else {
    uint4 bits;
    asm volatile("ld.global.nc.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)
                 : "l"(from));
    return __builtin_bit_cast(Vector<T>, bits);
  }
#else
  return *reinterpret_cast<const Vector<T>*>(from);
#endif
}

template <class T>
__device__ __forceinline__ void store(T* to, const Vector<T>& vector) {
#ifdef __CUDA_ARCH__
  // Spelt out because nvcc otherwise splits it, to share code with store_clipped's single stores.
  const auto bits = __builtin_bit_cast(uint4, vector);
  asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(bits.x), "r"(bits.y),
               "r"(bits.z), "r"(bits.w));
#else
  *reinterpret_cast<Vector<T>*>(to) = vector;
#endif
}

// Whether the vector at `index` lies in [0, count). As an unsigned number a negative index is huge.
template <class T>
__device__ __forceinline__ bool is_whole(std::size_t index, std::size_t count) {
  return index < (count < Vector<T>::length ? 0 : count - Vector<T>::length + 1);
}

// The vector at array[index], with zeros for the elements outside [0, count).
template <class T>
__device__ __forceinline__ Vector<T> load_clipped(const T* array, std::ptrdiff_t index,
                                                  std::ptrdiff_t count) {
  constexpr int length = Vector<T>::length;
  if (is_whole<T>(index, count)) return load(array + index);
  Vector<T> vector{};
  if (index > -length && index < count) {
#pragma unroll
    for (int i = 0; i < length; ++i) {
      if (index + i >= 0 && index + i < count) vector.set(i, array[index + i]);
    }
  }
  return vector;
}

// Calls `body` with a function that loads the vector at an index in [begin, end). Only the few
// blocks at an end of the array need to clip, so the others get a copy of `body` that does not.
template <class T, class Body>
__device__ __forceinline__ void with_loader(const T* array, std::ptrdiff_t count,
                                            std::ptrdiff_t begin, std::ptrdiff_t end, Body body) {
  if (begin >= 0 && end <= count) {
    body([=](std::ptrdiff_t index) { return load(array + index); });
  } else {
    body([=](std::ptrdiff_t index) { return load_clipped(array, index, count); });
  }
}

// Stores a vector at array[index], without the elements outside [0, count).
template <class T>
__device__ __forceinline__ void store_clipped(T* array, std::ptrdiff_t index, std::ptrdiff_t count,
                                              const Vector<T>& vector) {
  constexpr int length = Vector<T>::length;
  if (is_whole<T>(index, count)) {
    store(array + index, vector);
  } else if (index > -length && index < count) {
#pragma unroll
    for (int i = 0; i < length; ++i) {
      if (index + i >= 0 && index + i < count) array[index + i] = vector.get(i);
    }
  }
}

}  // namespace kstudy::ops::detail
