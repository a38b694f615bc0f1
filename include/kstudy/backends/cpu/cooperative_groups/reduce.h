// A reduction across a tile or a coalesced group. Every thread gets the result.
#pragma once

#include <cooperative_groups/scan.h>

namespace cooperative_groups {

template <class T, class Combine>
__device__ T reduce(const coalesced_group& group, T value, Combine combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

template <unsigned Size, class T, class Combine>
__device__ T reduce(const thread_block_tile<Size>& tile, T value, Combine combine) {
  if constexpr (Size <= warpSize) {
    for (unsigned bit = Size / 2; bit > 0; bit /= 2)
      value = combine(value, tile.shfl_xor(value, bit));
    return value;
  } else {
    return tile.shfl(inclusive_scan(tile, value, combine), Size - 1);
  }
}

}  // namespace cooperative_groups
