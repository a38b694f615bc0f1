// Lanes exchange 32-bit words, so a value of any other size crosses in pieces.
#pragma once

namespace kstudy::detail {

// Not a loop, which the emulator would run as written, with the words in memory.
template <int Count, class Move>
__device__ __forceinline__ void move_first_words(int* words, Move move) {
  if constexpr (Count > 1) move_first_words<Count - 1>(words, move);
  words[Count - 1] = move(words[Count - 1]);
}

template <class T, class Move>
__device__ __forceinline__ T move_words(T value, Move move) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  move_first_words<(sizeof(T) + 3) / 4>(words, move);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

}  // namespace kstudy::detail
