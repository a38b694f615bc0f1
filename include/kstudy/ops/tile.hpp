// A block's tile in shared memory, which is used both by whole vectors and down its columns.
#pragma once

#include <kstudy/ops/vector.hpp>

#include <algorithm>
#include <bit>

namespace kstudy::ops::detail {

// Going down a column, each lane takes one vector's worth of rows, so lanes are 16 x pitch bytes
// apart. Where that is an odd multiple of 2^k, all lanes share the low k bits of their address and
// crowd into a few banks. Padding would undo the tile's alignment; instead those bits are flipped
// by the higher ones in which the lanes do differ. That leaves no conflict in a column, at any
// pitch. With 4-byte elements and a pitch of 4, k is 6:
//
//   bit of the byte address    10  9  8  7 | 6  5  4  3  2 | 1  0     bits 2 to 6 are the bank
//   bit of the lane's number    4  3  2  1 | 0  .  .  .  . |
//   after the flip              4  3  2  1 | 0  4  3  2  1 |
template <class T>
struct Swizzle {
  unsigned shift;
  unsigned mask;

  static constexpr unsigned word_bytes = sizeof(typename Vector<T>::Word);
  static constexpr int all_banks = 7;  // 32 banks of 4 bytes span 2^7 bytes

  Swizzle() = default;
  explicit Swizzle(unsigned pitch) {
    const int k = std::countr_zero(16 * pitch);
    shift = std::max(k, all_banks) - std::countr_zero(word_bytes);
    mask = (1U << std::min(k, all_banks)) - word_bytes;
  }

  __host__ __device__ __forceinline__ unsigned operator()(unsigned byte) const {
    return byte ^ (byte >> shift & mask);
  }

  // For two 16-bit addresses in a word. No bit of the high one may flip the low one's.
  __device__ __forceinline__ Swizzle for_pairs() const {
    Swizzle both = *this;
    both.mask = (mask & 0xffff >> shift) * 0x10001;
    return both;
  }
};

// Cells count elements from the tile's start, and slots count vectors.
template <class T>
struct Tile {
  using Word = typename Vector<T>::Word;

  Vector<T>* memory;
  Swizzle<T> swizzle;

  __device__ __forceinline__ char* bytes() const { return reinterpret_cast<char*>(memory); }

  __device__ __forceinline__ T& element(unsigned cell) const {
    return *reinterpret_cast<T*>(bytes() + swizzle(cell * sizeof(T)));
  }

  __device__ __forceinline__ T at_byte(unsigned byte) const {
    return *reinterpret_cast<const T*>(bytes() + swizzle(byte));
  }

  // A vector of small elements from anywhere. `pair(j)` has the bytes at which elements j and j + 1
  // lie, in its two halves, so that one instruction works on both.
  template <class Pair>
  __device__ __forceinline__ Vector<T> read_pairs(Pair pair) const {
    const Swizzle<T> both = swizzle.for_pairs();
    Vector<T> vector{};
#pragma unroll
    for (unsigned j = 0; j < Vector<T>::length; j += 2) {
      const unsigned swizzled = both(pair(j));
      vector.set(j, *reinterpret_cast<const T*>(bytes() + (swizzled & 0xffff)));
      vector.set(j + 1, *reinterpret_cast<const T*>(bytes() + (swizzled >> 16)));
    }
    return vector;
  }

  // The words of a slot all have the same bits flipped.
  __device__ __forceinline__ Word& word(unsigned slot, unsigned w) const {
    return *reinterpret_cast<Word*>(bytes() + (swizzle(16 * slot) ^ (w * unsigned{sizeof(Word)})));
  }

  __device__ __forceinline__ void write(unsigned slot, const Vector<T>& vector) const {
#pragma unroll
    for (unsigned w = 0; w < Vector<T>::word_count; ++w) {
      word(slot, w) = vector.words[w];
    }
  }

  __device__ __forceinline__ Vector<T> read(unsigned slot) const {
    Vector<T> vector;
#pragma unroll
    for (unsigned w = 0; w < Vector<T>::word_count; ++w) {
      vector.words[w] = word(slot, w);
    }
    return vector;
  }

  // These two move a vector's worth of cells that are `pitch` apart.
  __device__ __forceinline__ Vector<T> read_column(unsigned cell, unsigned pitch) const {
    Vector<T> vector{};
#pragma unroll
    for (unsigned j = 0; j < Vector<T>::length; ++j) vector.set(j, element(cell + j * pitch));
    return vector;
  }

  __device__ __forceinline__ void write_column(unsigned cell, unsigned pitch,
                                               const Vector<T>& vector) const {
#pragma unroll
    for (unsigned j = 0; j < Vector<T>::length; ++j) element(cell + j * pitch) = vector.get(j);
  }
};

}  // namespace kstudy::ops::detail
