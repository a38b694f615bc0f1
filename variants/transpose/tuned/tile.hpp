// A block's tile in shared memory, which is used both by whole vectors and down its columns.
#pragma once

#include "vector.hpp"

#include <algorithm>
#include <bit>

namespace tuned_transpose {

// The tile holds `Items` vectors for each thread. gather.hpp makes it at least `RunBytes` high,
// which is the length of the runs in which it writes the output. Where it must cut rows for that,
// the pieces are at most `RowBytes` long.
template <unsigned Threads, unsigned Items, unsigned RunBytes = 256, unsigned RowBytes = 512>
struct StagedTile {
  static constexpr unsigned threads = Threads, items = Items, run_bytes = RunBytes,
                            row_bytes = RowBytes;
  static constexpr unsigned slots = Threads * Items;
};

// Going down a column, each lane takes one vector's worth of rows, so lanes are 16 x pitch bytes
// apart. Where that is an odd multiple of 2^k, all lanes share the low k bits of their address and
// crowd into a few banks. Padding would undo the tile's alignment; instead those bits are flipped
// by the higher ones in which the lanes do differ. That leaves no conflict in a column, at any
// pitch.
template <class T>
struct Swizzle {
  unsigned shift;
  unsigned mask;

  explicit Swizzle(unsigned pitch) {
    constexpr unsigned word_bytes = sizeof(typename Vector<T>::Word);
    constexpr int all_banks = 7;  // 32 banks of 4 bytes span 2^7 bytes
    const int k = std::countr_zero(16 * pitch);
    shift = std::max(k, all_banks) - std::countr_zero(word_bytes);
    mask = (1U << std::min(k, all_banks)) - word_bytes;
  }

  __device__ __forceinline__ unsigned operator()(unsigned byte) const {
    return byte ^ (byte >> shift & mask);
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

}  // namespace tuned_transpose
