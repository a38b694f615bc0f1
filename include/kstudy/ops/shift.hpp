// Makes up in registers for an address that is not aligned.
#pragma once

#include <kstudy/ops/runtime.hpp>

namespace kstudy::ops::detail {

// Four bytes of the eight in two consecutive words, after skipping `lead` % 4.
__device__ __forceinline__ unsigned cut_word(unsigned low, unsigned high, unsigned lead) {
  return (std::uint64_t{high} << 32 | low) >> lead % 4 * 8;
}

// Likewise of two vectors, after skipping `lead` % 16 bytes, which are whole elements of type T.
// Registers cannot be indexed, so this goes by the bits of `lead`.
template <class T>
__device__ __forceinline__ uint4 cut_vector(uint4 low, uint4 high, unsigned lead) {
  unsigned words[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
  lead -= lead % sizeof(T);
#pragma unroll
  for (int i = 0; i < 6; ++i) words[i] = (lead & 8) != 0 ? words[i + 2] : words[i];
#pragma unroll
  for (int i = 0; i < 5; ++i) words[i] = (lead & 4) != 0 ? words[i + 1] : words[i];
  return {cut_word(words[0], words[1], lead), cut_word(words[1], words[2], lead),
          cut_word(words[2], words[3], lead), cut_word(words[3], words[4], lead)};
}

}  // namespace kstudy::ops::detail
