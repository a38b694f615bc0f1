// Lanes exchange 32-bit words, so a value of any other size crosses in pieces.
#pragma once

namespace kstudy::detail {

template <class T, class Move>
__device__ __forceinline__ T move_words(T value, Move move) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
#pragma unroll
  for (int& word : words) word = move(word);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

}  // namespace kstudy::detail
